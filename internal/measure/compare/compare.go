// Package compare sets benchmark runs side by side.
package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"club/internal/measure/results"
)

// Comparison holds runs against the first of them.
type Comparison struct {
	Columns []Column `json:"runs"`
	Rows    []Row    `json:"figures"`
	// Warnings say why the runs may differ for other reasons than their variants.
	Warnings []string `json:"warnings"`
}

// Column describes one run.
type Column struct {
	Title  string    `json:"title"`
	Time   time.Time `json:"time"`
	Model  string    `json:"model"`
	Engine string    `json:"engine,omitempty"`
	Rig    string    `json:"rig,omitempty"`
}

// Row is one figure in every run.
type Row struct {
	results.Key
	LowerIsBetter bool `json:"lower_is_better,omitempty"`
	// Cells has nil for a run that lacks the figure.
	Cells []*Cell `json:"values"`
}

// Cell is one run's figure, and how it stands to the first run's.
type Cell struct {
	results.Summary
	Samples int      `json:"samples"`
	Percent *float64 `json:"change_percent,omitempty"`
	Verdict Verdict  `json:"verdict,omitempty"`
}

// Verdict says what a change amounts to.
type Verdict string

// A change is Unsure when a run has one sample, which shows no spread.
const (
	Better Verdict = "better"
	Worse  Verdict = "worse"
	Noise  Verdict = "noise"
	Unsure Verdict = "unsure"
)

// Runs compares runs, of which there must be at least one.
func Runs(runs []results.Run) Comparison {
	c := Comparison{Rows: []Row{}}
	for _, run := range runs {
		c.Columns = append(c.Columns, Column{
			Title: run.Title(), Time: run.Time, Model: run.Model, Engine: run.Engine, Rig: run.Rig(),
		})
		for _, figure := range run.Figures {
			if !slices.ContainsFunc(c.Rows, func(row Row) bool { return row.Key == figure.Key }) {
				c.Rows = append(c.Rows, rowOf(figure, runs))
			}
		}
	}
	c.Warnings = warnings(runs)
	return c
}

func rowOf(like results.Figure, runs []results.Run) Row {
	row := Row{Key: like.Key, LowerIsBetter: like.LowerIsBetter, Cells: make([]*Cell, len(runs))}
	for i, run := range runs {
		figure, found := run.Figure(like.Key)
		if !found {
			continue
		}
		cell := &Cell{Summary: figure.Summary, Samples: len(figure.Samples)}
		if base := row.Cells[0]; base != nil && base.Mean > 1e-12 {
			cell.Percent, cell.Verdict = new((cell.Mean/base.Mean-1)*100), judge(*base, *cell, like.LowerIsBetter)
		}
		row.Cells[i] = cell
	}
	return row
}

// smallestChange is what two runs of one variant differ by, however steady each is.
const smallestChange = 0.01

func judge(base, other Cell, lowerIsBetter bool) Verdict {
	change := other.Mean - base.Mean
	switch {
	case math.Abs(change) < smallestChange*base.Mean:
		return Noise
	case base.Samples < 2 || other.Samples < 2:
		return Unsure
	case !differs(base, other):
		return Noise
	case change < 0 == lowerIsBetter:
		return Better
	}
	return Worse
}

// differs applies Welch's test at 95%.
func differs(x, y Cell) bool {
	a, b := x.Deviation*x.Deviation/float64(x.Samples), y.Deviation*y.Deviation/float64(y.Samples)
	freedom := (a + b) * (a + b) / (a*a/float64(x.Samples-1) + b*b/float64(y.Samples-1))
	return a+b == 0 || math.Abs(y.Mean-x.Mean) > criticalT(freedom)*math.Sqrt(a+b)
}

// criticalT is Student's two-sided 95% point, for degrees of freedom rounded down.
func criticalT(freedom float64) float64 {
	points := []float64{12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23}
	if !(freedom > float64(len(points))) {
		return points[max(int(freedom)-1, 0)]
	}
	return 1.96 + 2.6/freedom // within 1% from there on
}

// Value is the mean and the deviation, for a table.
func (c *Cell) Value() string {
	if c == nil {
		return "–"
	}
	return c.Text(c.Samples)
}

// Change is the percentage and what it amounts to, for a table.
func (c *Cell) Change() string {
	if c == nil || c.Percent == nil {
		return ""
	}
	return fmt.Sprintf("%+.1f%% %s", *c.Percent, c.Verdict)
}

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
