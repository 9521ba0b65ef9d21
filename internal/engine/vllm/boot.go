package vllm

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"club/internal/engine"
)

var caches = []engine.Cache{
	{Name: "flashinfer", Path: "/root/.cache/flashinfer"},
	{Name: "triton", Path: "/root/.triton", Variable: "TRITON_CACHE_DIR"},
	{Name: "vllm", Path: "/root/.cache/vllm", Variable: "VLLM_CACHE_ROOT"},
}

var boot = engine.Boot{
	Pool:            pool,
	ContradictsLink: contradictsLink,
	Phases: []engine.Phase{
		{Marker: "Initializing a V1 LLM engine", Name: "starting the engine"},
		{Marker: "vLLM is using nccl==", Name: "connecting the cards", MaxSilence: 4 * time.Minute},
		{Marker: "Starting to load model", Name: "loading weights"},
		{Marker: "Loading model from scratch", Name: "loading weights"},
		{Marker: "Loading safetensors checkpoint shards", Name: "loading weights"},
		{Marker: "Loading weights took", Name: "compiling kernels"},
		{Marker: "torch.compile took", Name: "measuring memory"},
		{Marker: "Available KV cache memory", Name: "making the KV cache"},
		{Marker: "KV cache size:", Name: "warming up"},
		{Marker: "Capturing CUDA graphs", Name: "capturing CUDA graphs"},
		{Marker: "Starting vLLM server", Name: "starting the server"},
	},
}

var concurrency = regexp.MustCompile(`Maximum concurrency for ([\d,]+) tokens per request: ([\d.]+)x`)

// pool reads the KV pool in tokens from a line of vLLM's log, or is 0. On a
// hybrid model, only concurrency times context is right in every version.
func pool(line string) (tokens int, done bool) {
	match := concurrency.FindStringSubmatch(line)
	if match == nil {
		return 0, strings.Contains(line, "Application startup complete")
	}
	context, _ := strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64)
	requests, _ := strconv.ParseFloat(match[2], 64)
	tokens = int(min(context*requests, math.MaxInt32))
	return tokens, tokens > 0
}
