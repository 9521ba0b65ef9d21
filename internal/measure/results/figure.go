package results

import (
	"math"
	"slices"
)

// Key says what a figure is. Figures of equal keys can be compared.
type Key struct {
	// Shape is the kind of request, such as narrative or agent.
	Shape string `json:"shape"`
	// Streams is 0 for requests made one at a time.
	Streams int    `json:"streams,omitempty"`
	Name    string `json:"name"`
	Unit    string `json:"unit"`
}

// Figure is one quantity, measured once or more.
type Figure struct {
	Key
	LowerIsBetter bool `json:"lower_is_better,omitempty"`
	// PromptTokens and MaxTokens are the shape's size, which shrinks to a small context.
	PromptTokens int       `json:"prompt_tokens,omitempty"`
	MaxTokens    int       `json:"max_tokens,omitempty"`
	Samples      []float64 `json:"samples"`
	Summary
}

// Summary describes samples. With only one, Deviation and CV are 0.
type Summary struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
	CV        float64 `json:"cv"`
	Min       float64 `json:"min"`
	Max       float64 `json:"max"`
}

// Summarize takes one sample or more. The deviation is the sample's.
func Summarize(samples []float64) Summary {
	s := Summary{Min: slices.Min(samples), Max: slices.Max(samples)}
	for _, sample := range samples {
		s.Mean += sample / float64(len(samples))
	}
	var squares float64
	for _, sample := range samples {
		squares += (sample - s.Mean) * (sample - s.Mean)
	}
	if len(samples) > 1 && s.Mean != 0 {
		s.Deviation = math.Sqrt(squares / float64(len(samples)-1))
		s.CV = s.Deviation / s.Mean
	}
	return s
}

// Add records a figure with its summary. One without samples is left out, and
// never passed off as 0.
func (r *Run) Add(figure Figure) {
	if len(figure.Samples) > 0 {
		figure.Summary = Summarize(figure.Samples)
		r.Figures = append(r.Figures, figure)
	}
}

// Figure returns the run's figure of a key.
func (r Run) Figure(key Key) (Figure, bool) {
	i := slices.IndexFunc(r.Figures, func(f Figure) bool { return f.Key == key })
	if i < 0 {
		return Figure{}, false
	}
	return r.Figures[i], true
}
