package vllm

import (
	_ "embed"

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
