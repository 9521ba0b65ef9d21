// Package llamacpp holds all that is particular to llama.cpp.
package llamacpp

import (
	"cmp"
	"strings"

	"club/internal/engine"
	"club/internal/topology"
	"club/internal/variant"
)

const (
	name    = "llama.cpp"
	program = "llama-server"
	// The official images keep it off the PATH.
	programInImage = "/app/" + program
)

// Engine is llama.cpp.
var Engine = &engine.Engine{
	Name:        name,
	Title:       name,
	Port:        8080,
	KeyVariable: "LLAMA_API_KEY",
	CommandLine: engine.CommandLine{
		Program:      []string{program},
		ModelWords:   func(modelPath string) []string { return []string{"--model", modelPath} },
		NameFlag:     "alias",
		ListsOneName: true,
		ModelFlags:   []string{"model-draft", "spec-draft-model", "mmproj", "chat-template-file"},
		FamilyFlags: []string{
			"chat-template", "chat-template-file", "spec-type", "model-draft", "spec-draft-model", "mmproj",
		},
	},
	Flags:      flagSource,
	Models:     models,
	ReadTraits: traits,
	Place:      place,
	Allocation: engine.Reserved,
	Tuning:     tuning,
	Boot:       boot,
	Log:        log,
	Metrics:    metrics,
	Import:     importing,
}

func place(setup *engine.Setup, v variant.Variant, _ topology.Placement) error {
	setup.Default("metrics", true, "lets a switch see running requests and wait for them")
	placeTask(setup, v)
	return nil
}

func traits(r *engine.ArgReader) engine.Traits {
	drafter := cmp.Or(r.Args.Text("model-draft"), r.Args.Text("spec-draft-model"), r.Args.Text("spec-type"), "none")
	splitsReasoning := strings.HasPrefix(r.Args.Text("reasoning-format"), "deepseek")
	traits := engine.Traits{
		Task:        taskInFlags(r.Args),
		Context:     r.Count("ctx-size"),
		Streams:     r.Count("parallel"),
		Tools:       r.Args.Flag("jinja", false),
		Reasoning:   splitsReasoning && r.Args.Text("reasoning-budget") != "0",
		Speculative: drafter != "none",
		DraftDepth:  r.Count("spec-draft-n-max"),
		PrefixCache: r.Args.Flag("cache-prompt", true),
		Images:      r.Args.Text("mmproj") != "",
	}
	// Slots split the context, unless they share one KV cache.
	if traits.Streams > 0 && !r.Args.Flag("kv-unified", false) {
		traits.Context /= traits.Streams
	}
	return traits
}
