package llamacpp

import (
	"cmp"
	"fmt"
	"slices"

	"club/internal/engine"
)

const (
	defaultSlots, defaultMicroBatch = 4, 512
	// shareCache lets any slot use the whole context, so that more slots do not shorten it.
	shareCache = "kv-unified=true"
)

var tuning = engine.Tuning{
	Knobs:        knobs,
	Context:      func(tokens int) engine.Change { return engine.Change{fmt.Sprint("ctx-size=", tokens), shareCache} },
	BatchStreams: 8,
	Exact: []string{
		"parallel", "kv-unified", "ctx-size", "batch-size", "ubatch-size", "cache-prompt", "threads",
	},
}

func knobs(w engine.Work) []engine.Knob {
	streams := engine.Turning("streams", "parallel", w.MoreStreams(cmp.Or(w.Traits.Streams, defaultSlots))...)
	for i := range streams.Changes {
		streams.Changes[i] = append(streams.Changes[i], shareCache)
	}
	drafts := w.DraftKnobs("spec-draft-n-max", noDrafter(w))
	switch w.Goal {
	case engine.ForChat:
		return append(drafts, kvKnob(w))
	case engine.ForAgents:
		return slices.Concat([]engine.Knob{cacheKnob(w), streams, batchKnob(w)}, drafts, []engine.Knob{kvKnob(w)})
	case engine.ForBatch:
		return slices.Concat([]engine.Knob{streams}, drafts, []engine.Knob{batchKnob(w), kvKnob(w)})
	}
	return append([]engine.Knob{kvKnob(w)}, drafts...)
}

func noDrafter(w engine.Work) (change engine.Change) {
	for _, flag := range []string{"spec-type", "model-draft", "spec-draft-model"} {
		if _, set := w.Args[flag]; set {
			change = append(change, flag+"=null")
		}
	}
	return change
}

// batchKnob stays within the default of batch-size, which caps it.
func batchKnob(w engine.Work) engine.Knob {
	now := cmp.Or((&engine.ArgReader{Variant: w.Variant}).Count("ubatch-size"), defaultMicroBatch)
	larger := slices.DeleteFunc([]int{1024, 2048}, func(size int) bool { return size <= now })
	return engine.Turning("batched tokens", "ubatch-size", larger...)
}

func cacheKnob(w engine.Work) engine.Knob {
	if w.Traits.PrefixCache {
		return engine.Knob{}
	}
	return engine.Turning("prefix cache", "cache-prompt", true)
}

// kvKnob gives keys and values one type: the usual builds have no fast kernel for a mixed pair.
func kvKnob(w engine.Work) engine.Knob {
	kinds := []string{"f16", "q8_0"}
	if w.Goal == engine.ForContext {
		kinds = []string{"q8_0", "q4_0"}
	}
	knob := engine.Knob{Name: "KV type"}
	for _, kind := range kinds {
		if kind != cmp.Or(w.Args.Text("cache-type-k"), "f16") {
			knob.Changes = append(knob.Changes, engine.Change{"cache-type-k=" + kind, "cache-type-v=" + kind})
		}
	}
	return knob
}
