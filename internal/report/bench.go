package report

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"club/internal/results"
	"club/internal/variant"
)

// benchmarkSection gives the newest stored run of a variant, if there is one.
func benchmarkSection(w Writer, store results.Store, v variant.Variant) []Section {
	runs, _ := store.All() // a damaged run is no evidence
	i := slices.IndexFunc(runs, func(r results.Run) bool { return r.Variant != nil && r.Variant.Name == v.Name && len(r.Figures) > 0 })
	if i < 0 {
		return nil
	}
	run := runs[i]
	conditions := slices.DeleteFunc([]string{run.Time.Format(time.DateOnly), run.Engine, run.Rig()}, func(c string) bool { return c == "" })
	about := "Measured on " + strings.Join(conditions, "; ")
	if about += "."; run.Variant.Image != v.Image || run.Variant.Model != v.Model || !reflect.DeepEqual(run.Variant.Args, v.Args) {
		about += " The variant had other settings then."
	}
	if len(run.Failures) > 0 || run.Partial {
		about += fmt.Sprintf(" The run is incomplete, with %d failed requests.", len(run.Failures))
	}
	var rows []Row
	for _, f := range run.Figures {
		size := fmt.Sprintf("%d in, %d out", f.PromptTokens, f.MaxTokens)
		rows = append(rows, Row{w.Plain(f.String()), Markdown(f.Text(len(f.Samples))), Markdown(fmt.Sprint(len(f.Samples))), Markdown(size)})
	}
	table := Table(Row{"Figure", "Mean", "Samples", "Tokens"}, rows)
	return []Section{{Title: "Benchmark", Markdown: string(w.Plain(about)) + "\n\n" + table}}
}
