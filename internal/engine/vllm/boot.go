package vllm

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"club/internal/engine"
)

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

// contradictsLink reports whether a line of vLLM's log says that custom
// all-reduce is off where the plan has it on, or the reverse.
func contradictsLink(line string, customAllReduce bool) bool {
	if customAllReduce {
		return strings.Contains(line, "Custom allreduce is disabled")
	}
	active, _, found := strings.Cut(line, " all-reduce backends (in dispatch order)")
	return found && strings.Contains(active, "'CUSTOM'")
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
