package tune

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/measure/bench"
	"club/internal/topology"
	"club/internal/variant"
)

// leastBatch is the fewest requests at once that are a batch, whatever the variant's limit.
const leastBatch = 8

// load is how many requests come at once. It is the same for every trial, or their scores would not compare.
func (t *Tuner) load() int {
	switch {
	case t.Streams > 0:
		return t.Streams
	case t.Goal == engine.ForAgents:
		return bench.DefaultAgents
	case t.Goal != engine.ForBatch:
		return 1
	}
	own, most := traitsOf(t.start.Variant).Streams, 0
	for _, axis := range t.Try {
		for _, setting := range axis.Settings() {
			if streams := traitsOf(t.resolve(engine.Change{setting})).Streams; streams != own {
				most = max(most, streams, own)
			}
		}
	}
	return min(max(cmp.Or(most, t.tuning().BatchStreams), leastBatch), bench.MaxStreams)
}

// knobs lists what there is to try, in the order to try it.
func (t *Tuner) knobs(ctx context.Context, load int) ([]Knob, error) {
	knobs := t.ownKnobs()
	if len(t.Try) == 0 {
		knobs = t.engineKnobs(load)
	}
	knobs = slices.DeleteFunc(knobs, func(knob Knob) bool { return len(knob.Changes) == 0 })
	if t.Goal == engine.ForContext {
		return t.contextKnobs(ctx, knobs)
	}
	// The start's compile cache serves the first trials, and each later one builds a cache only once.
	slices.SortStableFunc(knobs, func(a, b Knob) int { return cmp.Compare(t.compiles(a), t.compiles(b)) })
	return knobs, nil
}

func (t *Tuner) ownKnobs() (knobs []Knob) {
	for _, axis := range t.Try {
		knob := Knob{Name: axis.Name, Until: untilLast}
		for _, setting := range axis.Settings() {
			if change := (engine.Change{setting}); !t.isAsStarted(change) {
				knob.Changes = append(knob.Changes, change)
			}
		}
		knobs = append(knobs, knob)
	}
	return knobs
}

func (t *Tuner) engineKnobs(load int) (knobs []Knob) {
	var offered []engine.Knob
	if list, v := t.tuning().Knobs, t.start.Variant; list != nil {
		offered = list(engine.Work{Goal: t.Goal, Load: load, Variant: v, Traits: traitsOf(v)})
	}
	// Nothing beats NVLink, but peer access over PCIe helps some boards and not others.
	switch link := t.start.Link; {
	case t.Goal == engine.ForContext || t.start.Engine().Link == nil:
	case link == topology.LinkKindP2P:
		offered = append(offered, engine.Turning("link", "link", topology.LinkPCIe))
	case link == topology.LinkKindPCIe:
		offered = append(offered, engine.Turning("link", "link", topology.LinkP2P))
	}
	for _, knob := range offered {
		knobs = append(knobs, Knob{knob.Name, knob.Changes, untilNoGain})
	}
	return knobs
}

// compiles is 1 for a knob whose values need compile caches of their own, and else 0.
func (t *Tuner) compiles(knob Knob) int {
	recompiles := t.tuning().Recompiles
	if recompiles != nil && slices.ContainsFunc(knob.Changes[0].Flags(), recompiles) {
		return 1
	}
	return 0
}

// inexact keeps the settings that may change what the model writes.
func (t *Tuner) inexact(change engine.Change) engine.Change {
	return slices.DeleteFunc(slices.Clone(change), func(setting string) bool {
		return slices.Contains(t.tuning().Exact, engine.Change{setting}.Flags()[0])
	})
}

func (t *Tuner) isAsStarted(change engine.Change) bool {
	start, changed := t.resolve(nil), t.resolve(change)
	start.Values, changed.Values = nil, nil // they tell where each is from
	return reflect.DeepEqual(start, changed)
}

// resolve gives the zero variant for a change that is wrong, which is found out when it is excluded.
func (t *Tuner) resolve(change engine.Change) variant.Variant {
	planner, request := t.Switcher.Planner, t.Start.With(change...)
	v, _ := planner.Registry.Resolve(request.Variant, planner.Settings, request.Overrides)
	return v
}

func (t *Tuner) tuning() engine.Tuning { return t.start.Engine().Tuning }

func traitsOf(v variant.Variant) engine.Traits {
	traits, _ := engines.Of(v).Traits(v) // a flag of the wrong type is found out when it is excluded
	return traits
}
