package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"club/internal/measure/results"
)

// Notes gives each note of the runs once, with the runs that it is about.
func (c Comparison) Notes() []string {
	var notes []string
	marks := map[string][]string{}
	for _, column := range c.Columns {
		for _, note := range column.Notes {
			if marks[note] == nil {
				notes = append(notes, note)
			}
			marks[note] = append(marks[note], column.Mark)
		}
	}
	for i, note := range notes {
		notes[i] = fmt.Sprintf("%s (%s)", note, strings.Join(marks[note], ", "))
	}
	return notes
}

func warnings(runs []results.Run) []string {
	all := []string{}
	// A run that never started knows nothing of its rig.
	measured := slices.DeleteFunc(slices.Clone(runs), func(r results.Run) bool { return len(r.Figures) == 0 })
	for _, run := range measured {
		for _, warning := range unlike(measured[0], run) {
			if !slices.Contains(all, warning) {
				all = append(all, warning)
			}
		}
	}
	for _, run := range runs {
		switch {
		case len(run.Failures) == 0:
		case len(run.Figures) == 0:
			all = append(all, fmt.Sprintf("%s failed, and has no figures: %s", run.Title(), run.Failures[0].Cause))
		default:
			all = append(all, fmt.Sprintf("%s had failed requests: %d, the first %s",
				run.Title(), len(run.Failures), run.Failures[0].Cause))
		}
		if run.Partial {
			all = append(all, run.Title()+" was interrupted")
		}
	}
	return all
}

// unlike says in what two runs were not measured under the same conditions.
func unlike(base, run results.Run) (all []string) {
	differ := func(what, first, second string) {
		if first != second {
			all = append(all, fmt.Sprintf("%s differ: %s in %s, and %s in %s",
				what, cmp.Or(first, "unknown"), base.Title(), cmp.Or(second, "unknown"), run.Title()))
		}
	}
	differ("the rigs", base.Hardware(), run.Hardware())
	if len(base.Cards) > 0 && len(run.Cards) > 0 {
		differ("the power limits", base.PowerLimits(), run.PowerLimits())
		differ("the links", string(base.Link), string(run.Link))
		differ("the drivers", base.Driver, run.Driver)
	}
	for _, figure := range run.Figures {
		if other, found := base.Figure(figure.Key); found && !alike(other, figure) {
			differ("the sizes of "+figure.Shape, size(other), size(figure))
		}
	}
	return all
}

// alike allows for tokenizers, which count one prompt differently.
func alike(a, b results.Figure) bool {
	const slack, templateTokens = 0.1, 64
	gap := max(a.PromptTokens, b.PromptTokens) - min(a.PromptTokens, b.PromptTokens)
	return a.MaxTokens == b.MaxTokens && float64(gap) <= templateTokens+slack*float64(a.PromptTokens)
}

func size(f results.Figure) string {
	return fmt.Sprintf("%d tokens in and %d out", f.PromptTokens, f.MaxTokens)
}
