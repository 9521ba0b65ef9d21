package compare

import (
	"cmp"
	"fmt"
	"slices"

	"club/internal/measure/results"
)

func warnings(runs []results.Run) []string {
	all, base := []string{}, runs[0]
	warn := func(format string, args ...any) {
		if warning := fmt.Sprintf(format, args...); !slices.Contains(all, warning) {
			all = append(all, warning)
		}
	}
	for _, run := range runs[1:] {
		differ := func(what, first, second string) {
			if first != second {
				warn("%s differ: %s in %s, and %s in %s",
					what, cmp.Or(first, "unknown"), base.Title(), cmp.Or(second, "unknown"), run.Title())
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
	}
	for _, run := range runs {
		if len(run.Failures) > 0 {
			warn("%s had failed requests: %d, the first %s", run.Title(), len(run.Failures), run.Failures[0].Cause)
		}
		if run.Partial {
			warn("%s was interrupted", run.Title())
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
