package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"club/internal/remedy"
	"club/internal/topology"
	"club/internal/variant"
)

const (
	speculativeConfig  = "speculative-config"
	utilizationFlag    = "gpu-memory-utilization"
	defaultUtilization = 0.92
)

var vllm = Engine{
	Program:      []string{"vllm", "serve"},
	Port:         8000,
	KeyVariable:  variant.APIKey,
	Caches:       map[string]string{"vllm": "/root/.cache/vllm", "triton": "/root/.triton", "flashinfer": "/root/.cache/flashinfer"},
	SharedMemory: true,
	lead: func(modelPath string, servedNames []string) []string {
		return append([]string{modelPath, "--served-model-name"}, servedNames...)
	},
	configure:  configureVLLM,
	traits:     vllmTraits,
	modelFlags: []string{"chat-template", "tokenizer"},
	phases: []Phase{
		{marker: "Initializing a V1 LLM engine", Name: "starting the engine"},
		{marker: "vLLM is using nccl==", Name: "connecting the cards", Patience: 4 * time.Minute},
		{marker: "Starting to load model", Name: "loading weights"},
		{marker: "Loading model from scratch", Name: "loading weights"},
		{marker: "Loading safetensors checkpoint shards", Name: "loading weights"},
		{marker: "Loading weights took", Name: "compiling kernels"},
		{marker: "torch.compile took", Name: "measuring memory"},
		{marker: "Available KV cache memory", Name: "making the KV cache"},
		{marker: "KV cache size:", Name: "warming up"},
		{marker: "Capturing CUDA graphs", Name: "capturing CUDA graphs"},
		{marker: "Starting vLLM server", Name: "starting the server"},
	},
}

func vllmTraits(r *reader) Traits {
	traits := Traits{
		Context:     r.count("max-model-len"),
		Streams:     r.count("max-num-seqs"),
		Tools:       r.Args.Text("tool-call-parser") != "",
		Reasoning:   r.Args.Text("reasoning-parser") != "",
		PrefixCache: r.Args.Flag("enable-prefix-caching", false),
		Utilization: r.fraction(utilizationFlag, defaultUtilization),
	}
	r.count("max-num-batched-tokens")
	if _, traits.Speculative = r.Args[speculativeConfig]; traits.Speculative {
		drafter := r.Args.Object(speculativeConfig)
		if drafter == nil {
			r.reject(speculativeConfig, "a map or a JSON object")
		}
		traits.DraftDepth, _ = strconv.Atoi(variant.Text(drafter["num_speculative_tokens"]))
	}
	if r.Args.Text("spec-method")+r.Args.Text("spec-model") != "" {
		traits.Speculative, traits.DraftDepth = true, cmp.Or(r.count("spec-tokens"), traits.DraftDepth)
	}
	return traits
}

// DraftModel returns the model that vLLM's speculative config names, or "".
func DraftModel(args variant.Args) string {
	model, _ := args.Object(speculativeConfig)["model"].(string)
	if !strings.Contains(model, "/") {
		return "" // a method, such as ngram
	}
	return model
}

// DraftRevision returns the revision that the speculative config pins, or "".
func DraftRevision(args variant.Args) string {
	revision, _ := args.Object(speculativeConfig)["revision"].(string)
	return revision
}

func configureVLLM(setup *Setup, v variant.Variant, placement topology.Placement) error {
	if _, chosen := setup.Env["HF_HUB_OFFLINE"]; !chosen {
		setup.Env["HF_HUB_OFFLINE"] = "1"
		setup.Reasons["HF_HUB_OFFLINE"] = "the weights are here already, so nothing is downloaded at boot"
	}
	if len(placement.Cards) == 0 {
		return setup.setNCCL(v, topology.Setting{})
	}
	if err := setup.spreadOver(len(placement.Cards), v); err != nil {
		return err
	}
	setup.capUtilization(v, placement.MaxUtilization)
	return setup.applyLink(v, placement)
}

func (s *Setup) spreadOver(cards int, v variant.Variant) error {
	const tensorParallel = "tensor-parallel-size"
	r := reader{Variant: v}
	groups := max(1, r.count("pipeline-parallel-size")) * max(1, r.count("data-parallel-size"))
	size := cmp.Or(r.count(tensorParallel), max(1, cards/groups))
	switch {
	case r.problems != nil:
		return r.problems[0]
	case size*groups > cards:
		return remedy.Attach(v.Errorf("args."+tensorParallel, "the parallel sizes need %d cards, but gpus.count is %d", size*groups, cards),
			"write \"gpus: {count: %d}\" in a variant of your own, and leave %s out", size*groups, tensorParallel)
	case size*groups < cards:
		s.Warnings = append(s.Warnings, fmt.Sprintf("the parallel sizes use only %d of the %d cards", size*groups, cards))
	}
	s.Args[tensorParallel] = json.Number(strconv.Itoa(size))
	return nil
}

func (s *Setup) capUtilization(v variant.Variant, limit float64) {
	r := reader{Variant: v}
	if asked := r.fraction(utilizationFlag, defaultUtilization); limit > 0 && asked > limit {
		s.Args[utilizationFlag] = json.Number(strconv.FormatFloat(limit, 'f', -1, 64))
		s.Reasons["--"+utilizationFlag] = "lowered: under WSL2, Windows keeps some of each card"
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s is lowered from %g to %g, the most that works under WSL2", utilizationFlag, asked, limit))
	}
}
