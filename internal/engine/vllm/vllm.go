// Package vllm holds all that is particular to vLLM.
package vllm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"club/internal/engine"
	"club/internal/remedy"
	"club/internal/topology"
	"club/internal/variant"
)

const (
	speculativeConfig  = "speculative-config"
	utilizationFlag    = "gpu-memory-utilization"
	defaultUtilization = 0.92
)

// Engine is vLLM.
var Engine = &engine.Engine{
	Name:         variant.VLLM,
	Program:      []string{"vllm", "serve"},
	Port:         8000,
	Metrics:      metrics,
	KeyVariable:  variant.APIKey,
	Caches:       map[string]string{"vllm": "/root/.cache/vllm", "triton": "/root/.triton", "flashinfer": "/root/.cache/flashinfer"},
	SharedMemory: true,
	ModelWords: func(modelPath string, servedNames []string) []string {
		return append([]string{modelPath, "--served-model-name"}, servedNames...)
	},
	Place:           place,
	ReadTraits:      traits,
	ModelFlags:      []string{"chat-template", "tokenizer"},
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

func traits(r *engine.ArgReader) engine.Traits {
	traits := engine.Traits{
		Context:     r.Count("max-model-len"),
		Streams:     r.Count("max-num-seqs"),
		Tools:       r.Args.Text("tool-call-parser") != "",
		Reasoning:   r.Args.Text("reasoning-parser") != "",
		PrefixCache: r.Args.Flag("enable-prefix-caching", false),
		Utilization: r.Fraction(utilizationFlag, defaultUtilization),
	}
	r.Count("max-num-batched-tokens")
	if _, traits.Speculative = r.Args[speculativeConfig]; traits.Speculative {
		drafter := r.Args.Object(speculativeConfig)
		if drafter == nil {
			r.Reject(speculativeConfig, "a map or a JSON object")
		}
		traits.DraftDepth, _ = strconv.Atoi(variant.Text(drafter["num_speculative_tokens"]))
	}
	if r.Args.Text("spec-method")+r.Args.Text("spec-model") != "" {
		traits.Speculative, traits.DraftDepth = true, cmp.Or(r.Count("spec-tokens"), traits.DraftDepth)
	}
	return traits
}

func place(setup *engine.Setup, v variant.Variant, placement topology.Placement) error {
	if _, chosen := setup.Env["HF_HUB_OFFLINE"]; !chosen {
		setup.Env["HF_HUB_OFFLINE"] = "1"
		setup.Reasons["HF_HUB_OFFLINE"] = "the weights are here already, so nothing is downloaded at boot"
	}
	if len(placement.Cards) == 0 {
		return setNCCL(setup, v, topology.Setting{})
	}
	if err := spreadOver(setup, len(placement.Cards), v); err != nil {
		return err
	}
	capUtilization(setup, v, placement.MaxUtilization)
	return applyLink(setup, v, placement)
}

func spreadOver(s *engine.Setup, cards int, v variant.Variant) error {
	const tensorParallel = "tensor-parallel-size"
	r := engine.ArgReader{Variant: v}
	groups := max(1, r.Count("pipeline-parallel-size")) * max(1, r.Count("data-parallel-size"))
	size := cmp.Or(r.Count(tensorParallel), max(1, cards/groups))
	switch {
	case r.Problems != nil:
		return r.Problems[0]
	case size*groups > cards:
		return remedy.Attach(v.Errorf("args."+tensorParallel, "the parallel sizes need %d cards, but gpus.count is %d", size*groups, cards),
			"write \"gpus: {count: %d}\" in a variant of your own, and leave %s out", size*groups, tensorParallel)
	case size*groups < cards:
		s.Warnings = append(s.Warnings, fmt.Sprintf("the parallel sizes use only %d of the %d cards", size*groups, cards))
	}
	s.Args[tensorParallel] = json.Number(strconv.Itoa(size))
	return nil
}

func capUtilization(s *engine.Setup, v variant.Variant, limit float64) {
	r := engine.ArgReader{Variant: v}
	if asked := r.Fraction(utilizationFlag, defaultUtilization); limit > 0 && asked > limit {
		s.Args[utilizationFlag] = json.Number(strconv.FormatFloat(limit, 'f', -1, 64))
		s.Reasons["--"+utilizationFlag] = "lowered: under WSL2, Windows keeps some of each card"
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s is lowered from %g to %g, the most that works under WSL2", utilizationFlag, asked, limit))
	}
}
