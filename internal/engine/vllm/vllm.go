// Package vllm holds all that is particular to vLLM.
package vllm

import (
	"cmp"
	"encoding/json"
	"strconv"

	"club/internal/engine"
	"club/internal/remedy"
	"club/internal/topology"
	"club/internal/variant"
)

const (
	name, title = "vllm", "vLLM"
	repository  = "vllm/vllm-openai"

	tensorParallel     = "tensor-parallel-size"
	speculativeConfig  = "speculative-config"
	utilizationFlag    = "gpu-memory-utilization"
	defaultUtilization = 0.92
)

// Engine is vLLM.
var Engine = &engine.Engine{
	Name:        name,
	Title:       title,
	Port:        8000,
	KeyVariable: variant.APIKey,
	Settings:    settings,
	CommandLine: engine.CommandLine{
		Program:    program,
		ModelWords: func(modelPath string) []string { return []string{modelPath} },
		NameFlag:   "served-model-name",
		ModelFlags: []string{"chat-template", "tokenizer"},
		FamilyFlags: []string{
			"chat-template", "tool-call-parser", "reasoning-parser", "quantization", speculativeConfig,
		},
		DrafterFlag: speculativeConfig,
	},
	Flags:        flagSource,
	Models:       models,
	Versions:     versions,
	ReadTraits:   traits,
	Rules:        engine.Rules{List: engine.ReadRules(rulesFile), Facts: facts},
	Place:        place,
	Link:         link,
	Nodes:        nodes,
	Caches:       caches,
	SharedMemory: true,
	Patchable:    true,
	Allocation:   engine.Paged,
	Parking:      parking,
	Tuning:       tuning,
	Boot:         boot,
	Log:          log,
	Metrics:      metrics,
	Import:       importing,
}

var versions = engine.Versions{InTag: true, UUIDsSince: engine.Version{0, 24, 0}}

var program = []string{"vllm", "serve"}

// settings have the names that club-3090's scripts use.
var settings = []variant.Setting{
	{Name: "VLLM_IMAGE", Key: "image"},
	{Name: "MAX_MODEL_LEN", Key: "args.max-model-len"},
	{Name: "MAX_NUM_SEQS", Key: "args.max-num-seqs"},
	{Name: "MAX_NUM_BATCHED_TOKENS", Key: "args.max-num-batched-tokens"},
	{Name: "GPU_MEMORY_UTILIZATION", Key: "args." + utilizationFlag},
	{Name: "KV_CACHE_DTYPE", Key: "args.kv-cache-dtype"},
	{Name: "SPEC_N", Key: "args." + speculativeConfig + ".num_speculative_tokens", CountsDrafts: true},
	{Name: ncclLevel, Key: "env." + ncclLevel},
	{Name: ncclDisable, Key: "env." + ncclDisable},
	{Name: allocator, Key: "env." + allocator},
}

var nodes = &engine.Nodes{
	Words: func(count int, rank, leaderAddress string) []string {
		return []string{"--nnodes", strconv.Itoa(count), "--node-rank", rank, "--master-addr", leaderAddress}
	},
	WorkerWords:     []string{"--headless"},
	AddressVariable: "VLLM_HOST_IP",
	Reserved: []string{
		"nnodes", "node-rank", "master-addr", "headless", "data-parallel-size", "distributed-executor-backend",
	},
}

func traits(r *engine.ArgReader) engine.Traits {
	traits := engine.Traits{
		Task:        taskInFlags(r.Variant),
		Context:     r.Count(contextFlag),
		Streams:     r.Count(streamsFlag),
		Tools:       r.Args.Text("tool-call-parser") != "",
		Reasoning:   r.Args.Text("reasoning-parser") != "",
		PrefixCache: r.Args.Flag(prefixCacheFlag, false),
		Utilization: r.Fraction(utilizationFlag, defaultUtilization),
	}
	noImages := variant.Text(r.Args.Object("limit-mm-per-prompt")["image"]) == "0"
	traits.Images = !noImages && !r.Args.Flag("language-model-only", false)
	r.Count(batchFlag)
	if _, set := r.Args[speculativeConfig]; set {
		traits.Speculative = true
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
	placeTask(setup, v)
	if len(placement.Cards) == 0 {
		return setNCCL(setup, v, topology.Setting{})
	}
	if err := spreadOver(setup, len(placement.Cards), v); err != nil {
		return err
	}
	capUtilization(setup, v, placement.MaxUtilization)
	if placement.WSL2 {
		allowPinnedMemory(setup, v)
	}
	return applyLink(setup, v, placement)
}

func spreadOver(s *engine.Setup, cards int, v variant.Variant) error {
	r := engine.ArgReader{Variant: v}
	groups := max(1, r.Count("pipeline-parallel-size")) * max(1, r.Count("data-parallel-size"))
	size := cmp.Or(r.Count(tensorParallel), max(1, cards/groups))
	used := size * groups
	switch {
	case r.Problems != nil:
		return r.Problems[0]
	case used > cards:
		err := v.Errorf("args."+tensorParallel, "the parallel sizes need %d cards, but gpus.count is %d", used, cards)
		return remedy.Attach(err, "write \"gpus: {count: %d}\" in a variant of your own, and leave %s out",
			used, tensorParallel)
	case used < cards:
		s.Warn("the parallel sizes use only %d of the %d cards", used, cards)
	}
	s.Args[tensorParallel] = json.Number(strconv.Itoa(size))
	return nil
}

func capUtilization(s *engine.Setup, v variant.Variant, limit float64) {
	r := engine.ArgReader{Variant: v}
	if asked := r.Fraction(utilizationFlag, defaultUtilization); limit > 0 && asked > limit {
		s.Args[utilizationFlag] = json.Number(strconv.FormatFloat(limit, 'f', -1, 64))
		s.Reasons["--"+utilizationFlag] = "lowered: under WSL2, Windows keeps some of each card"
		s.Warn("%s is lowered from %g to %g, the most that works under WSL2", utilizationFlag, asked, limit)
	}
}
