package fit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/variant"
)

// These are llama.cpp's defaults.
const (
	usualSlots      = 4
	usualMicroBatch = 512
	usualDraftDepth = 3
	usualFitMiB     = 1024
	usualFitContext = 4096
)

// cacheBits is the size of an element in each value of cache-type-k and cache-type-v.
var cacheBits = map[string]float64{
	"f32": 32, "f16": 16, "bf16": 16, "q8_0": 8.5, "q5_1": 6, "q5_0": 5.5, "q4_1": 5, "q4_0": 4.5, "iq4_nl": 4.5,
}

// runner is a model as llama.cpp is to run it, with its defaults filled in.
type runner struct {
	Model
	args variant.Args
	env  map[string]string
	// shares is the part of the layers that each of the cards gets.
	cards, shares []float64

	// tokens is the size of the cache, which the slots share or split. Streams is the slots that were asked for.
	tokens, slots, streams int
	unified                bool
	keyType, valueType     string
	microBatch             float64
	// depth is that of the MTP drafter, or 0.
	depth                  float64
	onCards, expertsOnHost int

	// To keep a margin, llama.cpp's own --fit shortens the context and moves layers to the host, if they are not set.
	shortens, spills bool
	margin           float64
}

func newRunner(q Question) (runner, error) {
	v := q.Variant
	traits, err := engines.Of(v).Traits(v)
	read := engine.ArgReader{Variant: v, Problems: []error{err}}
	cacheType := func(flag string) string {
		name := cmp.Or(v.Args.Text(flag), "f16")
		if cacheBits[name] == 0 {
			read.Reject(flag, "one of "+strings.Join(slices.Sorted(maps.Keys(cacheBits)), ", "))
		}
		return name
	}
	fits := !isOff(v.Args.Text("fit"))
	layers := cmp.Or(v.Args.Text("n-gpu-layers"), v.Args.Text("gpu-layers"), "auto")
	r := runner{
		Model: q.Model, args: v.Args, env: v.Env,
		tokens: cmp.Or(read.Count("ctx-size"), q.Model.context),
		slots:  cmp.Or(traits.Streams, usualSlots), streams: max(1, traits.Streams),
		unified: traits.Streams == 0 || v.Args.Flag("kv-unified", false),
		keyType: cacheType("cache-type-k"), valueType: cacheType("cache-type-v"),
		microBatch: float64(min(
			cmp.Or(read.Count("ubatch-size"), usualMicroBatch), cmp.Or(read.Count("batch-size"), usualBatch))),
		onCards: math.MaxInt, expertsOnHost: read.Count("n-cpu-moe"),
		shortens: fits && v.Args.Text("ctx-size") == "",
		margin:   cmp.Or(slices.Max(numbers(v.Args.Text("fit-target"))), usualFitMiB) * mib,
	}
	if count, err := strconv.Atoi(layers); err == nil && count >= 0 {
		r.onCards = count
	}
	if v.Args.Flag("cpu-moe", false) {
		r.expertsOnHost = math.MaxInt
	}
	if strings.Contains(v.Args.Text("spec-type"), "mtp") {
		r.depth = float64(cmp.Or(traits.DraftDepth, usualDraftDepth))
	}
	r.spills = fits && (layers == "auto" || layers == "-1") && r.expertsOnHost == 0 && !uses(v.Args, "tensor-split")
	for _, card := range q.Cards {
		r.cards = append(r.cards, float64(card))
	}
	r.shares = r.split(read.Count("main-gpu"))
	return r, errors.Join(read.Problems...)
}

func isOff(value string) bool {
	return slices.Contains([]string{"off", "false", "disabled", "0"}, value)
}

// numbers reads a list such as "3,1". It has at least one.
func numbers(list string) (all []float64) {
	for text := range strings.SplitSeq(strings.ReplaceAll(list, "/", ","), ",") {
		value, _ := number(text)
		all = append(all, value)
	}
	return all
}

// split shares the layers out by the size of the cards, unless the flags say otherwise.
func (r runner) split(mainCard int) []float64 {
	shares := make([]float64, len(r.cards))
	copy(shares, numbers(r.args.Text("tensor-split")))
	switch {
	case r.args.Text("split-mode") == "none":
		clear(shares)
		shares[min(mainCard, len(shares)-1)] = 1
	case slices.Max(shares) == 0:
		return r.cards
	}
	return shares
}

// beyondReckoning says which setting the estimate cannot follow, or is "".
func (r runner) beyondReckoning() string {
	for _, flag := range []string{"override-tensor", "override-kv", "device", "rpc"} {
		if uses(r.args, flag) {
			return "club cannot tell what " + flag + " leaves on the cards"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.env)) {
		if strings.HasPrefix(name, "LLAMA_ARG_") || name == "GGML_CUDA_ENABLE_UNIFIED_MEMORY" {
			return fmt.Sprintf("club cannot tell what %.60s leaves on the cards", name)
		}
	}
	switch mode := r.args.Text("split-mode"); {
	case len(r.cards) > 1 && (mode == "row" || mode == "tensor"):
		return "club does not know how split-mode " + mode + " spreads a model"
	case r.stack.evened && r.expertsOnHost > 0:
		return "the experts' size is not in the first file's header, which is all that club reads"
	case !r.args.Flag("kv-offload", true):
		return "the cache is in host memory, which club does not reckon with"
	}
	return ""
}
