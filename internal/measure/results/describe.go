package results

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"club/internal/doctor/report"
	"club/internal/variant"
)

// Title names a run in a table.
func (r Run) Title() string {
	title := strings.TrimSpace(r.Subject() + " " + r.Label)
	if r.ID == "" {
		return title
	}
	return title + " #" + r.ID
}

// When gives a run's time on this machine's clock, with the zone for those who read it elsewhere.
func When(t time.Time) string { return t.Local().Format("2006-01-02 15:04 UTC-07:00") }

// Hardware names the cards, or without any the processor. It is "" if unknown.
func (c Conditions) Hardware() string {
	var names []string
	for _, card := range c.Cards {
		names = append(names, cmp.Or(card.Name, "GPU"))
	}
	if distinct := slices.Compact(slices.Clone(names)); len(distinct) == 1 && len(names) > 1 {
		return fmt.Sprintf("%d × %s", len(names), names[0])
	}
	return cmp.Or(strings.Join(names, " + "), c.CPU)
}

// PowerLimits gives each card's, or "" if none is known.
func (c Conditions) PowerLimits() string {
	var limits []string
	for _, card := range c.Cards {
		if card.PowerLimitWatts > 0 {
			limits = append(limits, strconv.Itoa(card.PowerLimitWatts)+" W")
		}
	}
	return strings.Join(slices.Compact(limits), " and ")
}

// Rig describes the hardware in a line.
func (c Conditions) Rig() string {
	parts := []string{c.Hardware(), c.PowerLimits()}
	if len(c.Cards) > 1 {
		parts = append(parts, string(c.Link))
	}
	return joinKnown(", ", parts...)
}

func joinKnown(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func (k Key) String() string {
	text := k.Shape
	if k.Streams > 0 {
		text += " ×" + strconv.Itoa(k.Streams)
	}
	text += " " + k.Name
	if k.Unit != "" {
		text += ", " + k.Unit
	}
	return text
}

// Text is the mean, to three digits or more, with the deviation if there were several samples.
func (s Summary) Text(samples int) string {
	decimals := 0
	for limit := 100.0; s.Mean < limit && decimals < 3; limit /= 10 {
		decimals++
	}
	if samples < 2 {
		return fmt.Sprintf("%.*f", decimals, s.Mean)
	}
	return fmt.Sprintf("%.*f ± %.*f", decimals, s.Mean, decimals, s.Deviation)
}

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
