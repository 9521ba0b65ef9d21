package results

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"club/internal/doctor/report"
	"club/internal/variant"
)

// ReportSection gives a report the newest stored run of a variant, if there is one.
func (s Store) ReportSection(w report.Writer, v variant.Variant) []report.Section {
	runs, _ := s.All() // a damaged run is no evidence
	i := slices.IndexFunc(runs, func(r Run) bool {
		return r.Variant != nil && r.Variant.Name == v.Name && len(r.Figures) > 0
	})
	if i < 0 {
		return nil
	}
	run := runs[i]
	about := "Measured on " + joinKnown("; ", run.Time.Format(time.DateOnly), run.Engine, run.Rig()) + "."
	if run.Variant.Image != v.Image || run.Variant.Model != v.Model || !reflect.DeepEqual(run.Variant.Args, v.Args) {
		about += " The variant had other settings then."
	}
	if len(run.Failures) > 0 || run.Partial {
		about += fmt.Sprintf(" The run is incomplete, with %d failed requests.", len(run.Failures))
	}
	var rows []report.Row
	for _, f := range run.Figures {
		size := fmt.Sprintf("%d in, %d out", f.PromptTokens, f.MaxTokens)
		mean, samples := report.Markdown(f.Text(len(f.Samples))), report.Markdown(fmt.Sprint(len(f.Samples)))
		rows = append(rows, report.Row{w.Plain(f.String()), mean, samples, report.Markdown(size)})
	}
	table := report.Table(report.Row{"Figure", "Mean", "Samples", "Tokens"}, rows)
	return []report.Section{{Title: "Benchmark", Markdown: string(w.Plain(about)) + "\n\n" + table}}
}
