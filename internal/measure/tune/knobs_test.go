package tune

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"club/internal/engine"
	"club/internal/launch"
	"club/internal/measure/bench"
	"club/internal/patch"
	"club/internal/switcher"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/weights"
	"club/patches"
	"club/variants"
)

// onTwo3090s plans without Docker, the Hub or any model's files.
func onTwo3090s(t *testing.T) *launch.Planner {
	dir := t.TempDir()
	return &launch.Planner{
		Registry: testkit.Must(variant.Open(variants.FS, dir))(t), Slot: launch.DefaultSlot,
		Patches:    testkit.Must(patch.Open(patches.FS, dir))(t),
		PatchStore: patch.Store{Dir: filepath.Join(dir, "patched")},
		Store:      weights.Store{ModelDir: filepath.Join(dir, "models"), Cache: filepath.Join(dir, "hub")},
		Rig:        func(context.Context) (topology.Rig, error) { return rigtest.PCIePeer(), nil },
		Host:       func(context.Context) launch.Host { return launch.Host{} },
	}
}

func changesFor(t *testing.T, planner *launch.Planner, order Order) (changes []engine.Change) {
	tuner := Tuner{Order: order, Switcher: &switcher.Switcher{Planner: planner}}
	tuner.start = testkit.Must(planner.Plan(t.Context(), order.Start))(t)
	for _, knob := range testkit.Must(tuner.knobs(t.Context(), tuner.load()))(t) {
		changes = append(changes, knob.Changes...)
	}
	return changes
}

func TestEnginesOfferOnlyChangesThatTheirFlagsTake(t *testing.T) {
	planner, offered := onTwo3090s(t), 0
	for _, name := range []string{"dual", "single-card", "gemma-dual", "llamacpp-single", "cpu"} {
		start := launch.Request{Variant: name, Allow: []string{"fit", "mtp-prefix-cache"}}
		for _, goal := range Goals() {
			for _, change := range changesFor(t, planner, Order{Start: start, Goal: engine.Goal(goal)}) {
				offered++
				if err := testkit.Must(planner.Plan(t.Context(), start.With(change...)))(t).Err(); err != nil {
					t.Errorf("%s for %s, with %s: %v", name, goal, change, err)
				}
			}
		}
	}
	if offered < 50 {
		t.Errorf("only %d changes were offered", offered)
	}
}

func TestKnobsComeInTheOrderThatSavesBootsAndCompiling(t *testing.T) {
	planner := onTwo3090s(t)
	own := []bench.Axis{
		{Name: "max-num-batched-tokens", Values: []string{"4096", "8192"}},
		{Name: "max-num-seqs", Values: []string{"4"}},
	}
	for _, c := range []struct {
		variant string
		order   Order
		first   []string
	}{
		{"dual", Order{Goal: engine.ForBatch, Try: own}, []string{"max-num-seqs=4", "max-num-batched-tokens=4096"}},
		{"dual", Order{Goal: engine.ForBatch, Streams: 12}, []string{"max-num-seqs=12", "max-num-seqs=6"}},
		{"dual", Order{Goal: engine.ForAgents}, []string{
			"enable-prefix-caching=true", "enable-prefix-caching=true speculative-config=null", "max-num-seqs=4",
		}},
		{"gemma-dual", Order{Goal: engine.ForContext}, []string{"kv-cache-dtype=fp8_e4m3 max-model-len=262144"}},
	} {
		c.order.Start.Variant = c.variant
		var titles []string
		for _, change := range changesFor(t, planner, c.order)[:len(c.first)] {
			titles = append(titles, strings.Join(change, " "))
		}
		testkit.Equal(t, c.first, titles)
	}
	atItsLongest := Order{Start: launch.Request{Variant: "dual"}, Goal: engine.ForContext}
	testkit.Equal(t, nil, changesFor(t, planner, atItsLongest))
}
