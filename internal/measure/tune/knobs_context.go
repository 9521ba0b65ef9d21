package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"club/internal/engine"
	"club/internal/remedy"
)

const (
	maxCombinations = 64
	// contextStep keeps a context to a figure that people would write.
	contextStep = 1024
)

// reach is settings, and the context that they ask for.
type reach struct {
	change engine.Change
	tokens int
}

// contextKnobs folds all knobs into one. No setting lengthens the context by itself, so each combination
// comes with the longest that fit expects of it. The longest of all is tried first.
func (t *Tuner) contextKnobs(ctx context.Context, knobs []Knob) ([]Knob, error) {
	all, err := combinations(knobs)
	if err != nil {
		return nil, err
	}
	now := t.contextOf(ctx, nil)
	var reaches []reach
	for _, change := range all {
		reaches = append(reaches, t.reachesOf(ctx, change, now)...)
	}
	reaches = slices.DeleteFunc(reaches, func(r reach) bool { return float64(r.tokens) <= (1+leastGain)*float64(now) })
	slices.SortStableFunc(reaches, func(a, b reach) int {
		return cmp.Or(cmp.Compare(b.tokens, a.tokens), cmp.Compare(len(a.change), len(b.change)))
	})
	if len(reaches) == 0 {
		return nil, nil
	}
	knob := Knob{Name: "context", Until: untilSound}
	for _, r := range reaches {
		knob.Changes = append(knob.Changes, r.change)
	}
	return []Knob{knob}, nil
}

// reachesOf gives a second, shorter context in case the first is too bold.
func (t *Tuner) reachesOf(ctx context.Context, change engine.Change, now int) (reaches []reach) {
	lengthen := t.tuning().Context
	if own := t.contextOf(ctx, change); own != now || lengthen == nil {
		return []reach{{change, own}}
	}
	lengths := []int{4 * now, 2 * now}
	report, _ := t.Switcher.Planner.Fit(ctx, t.Start.With(change...), 0) // without an estimate, boots must tell
	if len(report.Limits) > 0 {
		most := report.Limits[0].Context
		lengths = []int{most, most * 3 / 4 / contextStep * contextStep}
	}
	for _, tokens := range lengths {
		reaches = append(reaches, reach{slices.Concat(change, lengthen(tokens)), tokens})
	}
	return reaches
}

// contextOf is what the flags give one request, or else the model. It is 0 if neither tells.
func (t *Tuner) contextOf(ctx context.Context, change engine.Change) int {
	if tokens := traitsOf(t.resolve(change)).Context; tokens > 0 {
		return tokens
	}
	report, _ := t.Switcher.Planner.Fit(ctx, t.Start.With(change...), 0)
	return report.Context
}

// combinations leaves each knob alone, or takes one of its changes.
func combinations(knobs []Knob) ([]engine.Change, error) {
	all := []engine.Change{nil}
	for _, knob := range knobs {
		if len(all)*(1+len(knob.Changes)) > maxCombinations {
			err := fmt.Errorf("the values of --try make more than %d combinations", maxCombinations)
			return nil, remedy.Attach(err, "give fewer, or leave --try out")
		}
		for _, earlier := range all {
			for _, change := range knob.Changes {
				all = append(all, slices.Concat(earlier, change))
			}
		}
	}
	return all, nil
}
