package compare

import (
	"fmt"
	"math"

	"club/internal/measure/results"
)

// Cell is one run's figure, and how it stands to the first run's.
type Cell struct {
	results.Summary
	Samples int      `json:"samples"`
	Percent *float64 `json:"change_percent,omitempty"`
	Verdict Verdict  `json:"verdict,omitempty"`
	// PromptTokens and MaxTokens are the size that was measured, which may be less than the shape's.
	PromptTokens int `json:"prompt_tokens,omitempty"`
	MaxTokens    int `json:"max_tokens,omitempty"`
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

// Legend explains the changes.
const Legend = "Values are mean ± sample deviation, and changes are against the first run. " +
	"A change is noise unless it is at least 1% and passes Welch's test at 95%; " +
	"it is unsure where a run has a single sample."

// smallestChange is what two runs of one variant differ by, however steady each is.
const smallestChange = 0.01

// IsHigher reports whether other samples are above the base's by more than noise.
func IsHigher(base, other []float64) bool {
	cell := func(samples []float64) Cell { return Cell{Summary: results.Summarize(samples), Samples: len(samples)} }
	return judge(cell(base), cell(other), false) == Better
}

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
