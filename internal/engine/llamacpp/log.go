package llamacpp

import (
	_ "embed"

	"club/internal/engine"
)

//go:embed signatures.yaml
var signatures string

var log = engine.Log{
	Signatures: signatures,
	LessRAM:    `shorten the context; {{.Set "ctx-size" (.Half (.Arg "ctx-size") 8192)}}`,
	Prefixes:   []string{`\d+\.\d\d\.\d+\.\d+ [A-Z] `},
	Marks: map[string]engine.Meaning{
		"server is listening on":    engine.Advancing | engine.Loaded | engine.Ready | engine.Answering,
		"GGML_ASSERT(":              engine.Fatal,
		"exiting due to":            engine.Fatal,
		"system_info: n_threads":    engine.Identifying,
		"error: invalid argument: ": engine.Identifying,
		"ggml_aligned_malloc":       engine.Identifying,
		"ggml_backend_":             engine.Identifying,
	},
}

var boot = engine.Boot{
	Phases: []engine.Phase{
		{Marker: "loading model", Name: "loading weights"},
		{Marker: "warming up the model", Name: "warming up"},
		{Marker: "model loaded", Name: "starting the server"},
	},
	// Which of them it prints depends on its build, its verbosity and its flags.
	OnCPU: []string{
		"failed to initialize CUDA", "no usable GPU found", "offloaded 0/", "MiB of total host memory",
	},
	Placed: "load_tensors: offloaded ",
}
