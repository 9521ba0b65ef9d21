package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"club/internal/engine"
	"club/internal/measure/bench"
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
	most := cmp.Or(t.start.ModelContext(), 4*now)
	var reaches []reach
	for _, change := range all {
		reaches = append(reaches, t.reachesOf(ctx, change, now, most)...)
	}
	// The user's own values stay, so that the plan says why it skips them.
	reaches = slices.DeleteFunc(reaches, func(r reach) bool {
		return !isLonger(r.tokens, now) && (len(t.Try) == 0 || len(r.change) == 0)
	})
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
func (t *Tuner) reachesOf(ctx context.Context, change engine.Change, now, most int) (reaches []reach) {
	lengthen := t.tuning().Context
	if own := t.contextOf(ctx, change); own != now || lengthen == nil || t.triesLengths() {
		return []reach{{change, own}}
	}
	lengths := []int{min(4*now, most), min(2*now, most)}
	report, _ := t.Switcher.Planner.Fit(ctx, t.Start.With(change...), 0) // without an estimate, boots must tell
	if len(report.Limits) > 0 {
		most = report.Limits[0].Context
		lengths = []int{most, most * 3 / 4 / contextStep * contextStep}
	}
	for _, tokens := range slices.Compact(lengths) {
		reaches = append(reaches, reach{slices.Concat(change, lengthen(tokens)), tokens})
	}
	return reaches
}

// triesLengths reports whether --try gives the context itself.
func (t *Tuner) triesLengths() bool {
	lengthen := t.tuning().Context
	return lengthen != nil && slices.ContainsFunc(t.Try, func(axis bench.Axis) bool {
		return spelling(axis.Name) == lengthen(0).Flags()[0]
	})
}

// checkLonger excludes what cannot win a search for context.
func (t *Tuner) checkLonger(ctx context.Context, change engine.Change) error {
	if t.Goal != engine.ForContext {
		return nil
	}
	if tokens, now := t.contextOf(ctx, change), t.contextOf(ctx, nil); !isLonger(tokens, now) {
		return fmt.Errorf("one request would get %d tokens, and the start gives %d", tokens, now)
	}
	return nil
}

func isLonger(tokens, than int) bool { return float64(tokens) > (1+leastGain)*float64(than) }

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
