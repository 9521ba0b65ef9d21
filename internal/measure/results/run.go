// Package results stores benchmark runs, with the conditions that they were taken under.
package results

import (
	"cmp"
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
