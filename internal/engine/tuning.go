package engine

import (
	"fmt"
	"slices"
	"strings"

	"club/internal/variant"
)

// Goal is the work that a variant is tuned for.
type Goal string

// The goals.
const (
	ForChat    Goal = "chat"
	ForAgents  Goal = "agents"
	ForBatch   Goal = "batch"
	ForContext Goal = "context"
)

// Tuning says which of an engine's settings are worth trying.
type Tuning struct {
	// Knobs lists them, the most promising first.
	Knobs func(Work) []Knob
	// Context returns the settings that give a request so many tokens.
	Context func(tokens int) Change
	// BatchStreams is how many requests at once make a batch.
	BatchStreams int
	// Exact are the flags that leave the model's arithmetic alone.
	Exact []string
	// Recompiles reports whether a new value of a flag needs a compile cache of its own.
	Recompiles func(flag string) bool
}

// Work is a variant, and what it is to be good at.
type Work struct {
	Goal Goal
	// Load is how many requests come at once.
	Load int
	variant.Variant
	Traits Traits
}

// Knob is one setting, turned in one direction. Each change is tried only if the one before it was a gain,
// or could not run. A knob is passed over after a gain by another of its name, or with one of its flags.
type Knob struct {
	Name    string
	Changes []Change
}

// Change is settings that go together, each written as for --set.
type Change []string

// Flags names the flags that a change sets, without the keys inside them.
func (c Change) Flags() (names []string) {
	for _, setting := range c {
		name, _, _ := strings.Cut(setting, "=")
		name, _, _ = strings.Cut(name, ".")
		names = append(names, strings.ReplaceAll(name, "_", "-"))
	}
	return names
}

// Turning returns the knob that gives a flag each of some values.
func Turning[T any](name, flag string, values ...T) Knob {
	knob := Knob{Name: name}
	for _, value := range values {
		knob.Changes = append(knob.Changes, Change{fmt.Sprintf("%s=%v", flag, value)})
	}
	return knob
}

// MoreStreams lists the limits above the present one that are worth trying: the load, and fewer in case
// memory is short.
func (w Work) MoreStreams(now int) []int {
	return slices.DeleteFunc([]int{w.Load, w.Load / 2, w.Load / 4}, func(streams int) bool { return streams <= now })
}

// DraftKnobs turns a drafter's depth both ways, and then off. A loaded engine has no time to spare for
// deeper drafts, and for a long context only the drafter's memory counts.
func (w Work) DraftKnobs(depthFlag string, off Change) []Knob {
	const name = "draft depth"
	depth := w.Traits.DraftDepth
	deeper, shallower := Knob{Name: name}, Knob{Name: name}
	if depth > 0 && (w.Goal == ForChat || w.Goal == ForAgents) {
		deeper = Turning(name, depthFlag, depth+1, depth+2)
	}
	if depth > 1 && w.Goal != ForContext {
		shallower = Turning(name, depthFlag, depth-1)
	}
	if w.Traits.Speculative {
		shallower.Changes = append(shallower.Changes, off)
	}
	return []Knob{deeper, shallower}
}
