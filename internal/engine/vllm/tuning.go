package vllm

import (
	"cmp"
	"fmt"
	"slices"

	"club/internal/engine"
)

const (
	streamsFlag, batchFlag, contextFlag = "max-num-seqs", "max-num-batched-tokens", "max-model-len"
	prefixCacheFlag, kvTypeFlag         = "enable-prefix-caching", "kv-cache-dtype"

	// The defaults on a card of under 70 GiB.
	defaultStreams, defaultBatch = 256, 2048
)

var noDrafter = engine.Change{speculativeConfig + "=null"}

var tuning = engine.Tuning{
	Knobs:        knobs,
	Context:      func(tokens int) engine.Change { return engine.Change{fmt.Sprint(contextFlag, "=", tokens)} },
	BatchStreams: 32,
	Exact: []string{
		streamsFlag, batchFlag, contextFlag, prefixCacheFlag, utilizationFlag, "long-prefill-token-threshold",
	},
	// These are among what the compute_hash of vllm/config leaves out.
	Recompiles: func(flag string) bool {
		return !slices.Contains([]string{streamsFlag, prefixCacheFlag, utilizationFlag}, flag)
	},
}

func knobs(w engine.Work) []engine.Knob {
	streams := engine.Turning("streams", streamsFlag, w.MoreStreams(cmp.Or(w.Traits.Streams, defaultStreams))...)
	batch := cmp.Or((&engine.ArgReader{Variant: w.Variant}).Count(batchFlag), defaultBatch)
	larger := engine.Turning("batched tokens", batchFlag, within(batch*4, batch*16)...)
	smaller := engine.Turning("batched tokens", batchFlag, within(batch/4)...)
	switch w.Goal {
	case engine.ForChat:
		return append(draftKnobs(w), kvKnob(w))
	case engine.ForAgents:
		first := []engine.Knob{cacheKnob(w), streams, larger, smaller}
		return slices.Concat(first, draftKnobs(w), []engine.Knob{kvKnob(w)})
	case engine.ForBatch:
		return slices.Concat([]engine.Knob{streams}, draftKnobs(w), []engine.Knob{larger, kvKnob(w)})
	}
	return append([]engine.Knob{kvKnob(w), smaller}, draftKnobs(w)...)
}

// within keeps the sizes of a batch that are of use. A hybrid model needs room for a block of its cache.
func within(sizes ...int) []int {
	const least, most = 2048, 16384
	return slices.DeleteFunc(sizes, func(size int) bool { return size < least || size > most })
}

func draftKnobs(w engine.Work) []engine.Knob {
	if _, set := w.Args[speculativeConfig]; !set {
		return nil
	}
	return w.DraftKnobs(speculativeConfig+".num_speculative_tokens", noDrafter)
}

func cacheKnob(w engine.Work) engine.Knob {
	if w.Traits.PrefixCache {
		return engine.Knob{}
	}
	knob := engine.Turning("prefix cache", prefixCacheFlag, true)
	// Some drafters rule the cache out, and it is often worth more than they are.
	if _, drafts := w.Args[speculativeConfig]; drafts {
		knob.Changes = append(knob.Changes, slices.Concat(knob.Changes[0], noDrafter))
	}
	return knob
}

// kvKnob halves the cache, or spares an older card the work of converting it.
func kvKnob(w engine.Work) engine.Knob {
	const name = "KV type"
	switch {
	case w.GPUs.Count == 0 || w.Args.Text("dtype") == "float32":
		return engine.Knob{}
	case cmp.Or(w.Args.Text(kvTypeFlag), "auto") == "auto":
		return engine.Turning(name, kvTypeFlag, "fp8_e4m3")
	case w.Goal == engine.ForContext:
		return engine.Knob{}
	}
	return engine.Turning(name, kvTypeFlag, "auto")
}
