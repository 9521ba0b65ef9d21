package vllm

import (
	_ "embed"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"club/internal/engine"
)

//go:embed signatures.yaml
var signatures string

const pastLoading = engine.Advancing | engine.Loaded

var log = engine.Log{
	Signatures: signatures,
	LessRAM:    `compile with fewer jobs; {{.Env "MAX_JOBS=1"}}`,
	Prefixes: []string{
		`\(\w+(?: \w+)? pid=\d+\)`,         // the process
		`\[rank\d+\]:`,                     // PyTorch's
		`[A-Z]+ [\d-]+ [\d:]+ \[\S+:\d+\]`, // the logger
	},
	Marks: map[string]engine.Meaning{
		"vLLM is using nccl==":                       engine.Connecting,
		"No available shared memory broadcast block": engine.Waiting,
		"core engine proc(s) to":                     engine.Waiting,
		"is assigned as DP rank":                     engine.Advancing,
		"Loading weights took":                       engine.Advancing,
		"Starting to load model":                     engine.Advancing | engine.Loading,
		", in load_model":                            engine.Loading,
		"Failed to load model - not enough":          engine.Loading,
		"checkpoint shards:":                         engine.Advancing | engine.Loading | engine.Shard,
		"Model loading took":                         pastLoading,
		"torch.compile t":                            pastLoading,
		"KV cache size:":                             pastLoading,
		"Capturing CUDA graphs":                      pastLoading,
		"dummy requests":                             engine.Loaded,
		", in execute_model":                         engine.Loaded,
		"Application startup complete":               pastLoading | engine.Ready | engine.Answering,
		"Avg prompt throughput":                      pastLoading | engine.Answering,
		"Engine core initialization failed":          engine.Fatal,
		"EngineCore failed to start":                 engine.Fatal,
		"WorkerProc failed to start":                 engine.Fatal,
		"WorkerProc initialization failed":           engine.Fatal,
		"died unexpectedly":                          engine.Fatal,
		"EngineCore encountered a fatal error":       engine.Fatal,
		"EngineDeadError":                            engine.Fatal,
		"vllm serve: error:":                         engine.Fatal,
		"Received request ":                          engine.Quoting,
		"details: prompt:":                           engine.Quoting,
		"Generated response ":                        engine.Quoting,
		"prompt: '":                                  engine.Quoting,
		`prompt: "`:                                  engine.Quoting,
		"response_body=":                             engine.Quoting,
		"input with format ":                         engine.Quoting,
	},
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
