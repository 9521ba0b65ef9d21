// Package results stores benchmark runs, with the conditions that they were taken under.
package results

import (
	"cmp"
	"math"
	"slices"
	"time"

	"club/internal/measure"
	"club/internal/topology"
	"club/internal/variant"
)

// Format is the version of a stored run.
const Format = 1

// Run is one "club bench", or one value of a sweep.
type Run struct {
	Format int `json:"format"`
	// ID is given when the run is saved.
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	// Label tells it from its like: the user's words, or a sweep's value.
	Label string `json:"label,omitempty"`
	Conditions

	Figures  []Figure  `json:"figures"`
	Failures []Failure `json:"failures,omitempty"`
	// Knees give, by shape, the most streams that held the floor without an error.
	Knees map[string]int `json:"knees,omitempty"`
	// Floor is that rate of one stream, in tokens a second.
	Floor float64 `json:"floor,omitempty"`
	// Notes say what was left out or shrunk, and why.
	Notes []string `json:"notes,omitempty"`
	// Partial is whether it was interrupted.
	Partial bool `json:"partial,omitempty"`
}

// Conditions are what a run's figures depend on.
type Conditions struct {
	URL    string `json:"url"`
	Model  string `json:"model"`
	Engine string `json:"engine,omitempty"`
	// Variant is nil unless club ran the server.
	Variant *variant.Variant `json:"variant,omitempty"`
	Link    topology.Link    `json:"link,omitempty"`
	Driver  string           `json:"driver,omitempty"`
	// Cards are those in use, as they were at the start.
	Cards []topology.Card `json:"cards,omitempty"`
	CPU   string          `json:"cpu,omitempty"`
}

// Subject is the variant that was measured, or else the model.
func (c Conditions) Subject() string {
	if c.Variant != nil {
		return c.Variant.Name
	}
	return cmp.Or(c.Model, c.URL)
}

// Failure is a request that gave no figure.
type Failure struct {
	Shape   string        `json:"shape"`
	Streams int           `json:"streams,omitempty"`
	Cause   measure.Cause `json:"cause"`
	Error   string        `json:"error"`
}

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
	for _, figure := range r.Figures {
		if figure.Key == key {
			return figure, true
		}
	}
	return Figure{}, false
}
