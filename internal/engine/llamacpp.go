package engine

import (
	"cmp"
	"strings"

	"club/internal/topology"
	"club/internal/variant"
)

var llamaCpp = Engine{
	Program:      []string{"llama-server"},
	Port:         8080,
	KeyVariable:  "LLAMA_API_KEY",
	listsOneName: true,
	lead: func(modelPath string, servedNames []string) []string {
		return []string{"--model", modelPath, "--alias", servedNames[0]}
	},
	configure: func(setup *Setup, _ variant.Variant, _ topology.Placement) error {
		if _, chosen := setup.Args["metrics"]; !chosen {
			setup.Args["metrics"] = true
			setup.Reasons["--metrics"] = "lets a switch see running requests and wait for them"
		}
		return nil
	},
	traits:     llamaCppTraits,
	modelFlags: []string{"model-draft", "spec-draft-model", "mmproj", "chat-template-file"},
	phases: []Phase{
		{marker: "loading model", Name: "loading weights"},
		{marker: "warming up the model", Name: "warming up"},
		{marker: "model loaded", Name: "starting the server"},
	},
}

func llamaCppTraits(r *reader) Traits {
	drafter := cmp.Or(r.Args.Text("model-draft"), r.Args.Text("spec-draft-model"), r.Args.Text("spec-type"), "none")
	traits := Traits{
		Context:     r.count("ctx-size"),
		Streams:     r.count("parallel"),
		Tools:       r.Args.Flag("jinja", false),
		Reasoning:   strings.HasPrefix(r.Args.Text("reasoning-format"), "deepseek") && r.Args.Text("reasoning-budget") != "0",
		Speculative: drafter != "none",
		DraftDepth:  r.count("spec-draft-n-max"),
		PrefixCache: r.Args.Flag("cache-prompt", true),
	}
	// Slots split the context, unless they share one KV cache.
	if traits.Streams > 0 && !r.Args.Flag("kv-unified", false) {
		traits.Context /= traits.Streams
	}
	return traits
}
