// Package llamacpp holds all that is particular to llama.cpp.
package llamacpp

import (
	"cmp"
	"strings"

	"club/internal/engine"
	"club/internal/topology"
	"club/internal/variant"
)

// Engine is llama.cpp.
var Engine = &engine.Engine{
	Name:         variant.LlamaCpp,
	Program:      []string{"llama-server"},
	Port:         8080,
	Metrics:      metrics,
	KeyVariable:  "LLAMA_API_KEY",
	ListsOneName: true,
	ModelWords: func(modelPath string, servedNames []string) []string {
		return []string{"--model", modelPath, "--alias", servedNames[0]}
	},
	Place: func(setup *engine.Setup, _ variant.Variant, _ topology.Placement) error {
		if _, chosen := setup.Args["metrics"]; !chosen {
			setup.Args["metrics"] = true
			setup.Reasons["--metrics"] = "lets a switch see running requests and wait for them"
		}
		return nil
	},
	ReadTraits: traits,
	ModelFlags: []string{"model-draft", "spec-draft-model", "mmproj", "chat-template-file"},
	Phases: []engine.Phase{
		{Marker: "loading model", Name: "loading weights"},
		{Marker: "warming up the model", Name: "warming up"},
		{Marker: "model loaded", Name: "starting the server"},
	},
}

func traits(r *engine.ArgReader) engine.Traits {
	drafter := cmp.Or(r.Args.Text("model-draft"), r.Args.Text("spec-draft-model"), r.Args.Text("spec-type"), "none")
	traits := engine.Traits{
		Context:     r.Count("ctx-size"),
		Streams:     r.Count("parallel"),
		Tools:       r.Args.Flag("jinja", false),
		Reasoning:   strings.HasPrefix(r.Args.Text("reasoning-format"), "deepseek") && r.Args.Text("reasoning-budget") != "0",
		Speculative: drafter != "none",
		DraftDepth:  r.Count("spec-draft-n-max"),
		PrefixCache: r.Args.Flag("cache-prompt", true),
	}
	// Slots split the context, unless they share one KV cache.
	if traits.Streams > 0 && !r.Args.Flag("kv-unified", false) {
		traits.Context /= traits.Streams
	}
	return traits
}
