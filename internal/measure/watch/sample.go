// Package watch follows an engine over time, live or from its log: it turns
// counters into rates, names what they show, and sums them up.
package watch

import (
	"time"

	"club/internal/topology"
)

// Format is the version of a recording, and of a timeline's JSON.
const Format = 1

// Sample is the engine over one interval. What is unknown is nil or empty in Go,
// and left out of the JSON.
type Sample struct {
	Time time.Time `json:"time"`
	// Seconds is the length of the interval, which ends at Time.
	Seconds float64 `json:"seconds"`
	Source  Source  `json:"source,omitzero"`

	// Prefill leaves out the tokens that came from the prefix cache. An engine
	// counts a prompt only when it has read all of it.
	Prefill *float64 `json:"prefill_tokens_per_second,omitempty"`
	Decode  *float64 `json:"decode_tokens_per_second,omitempty"`
	Running *int     `json:"running,omitempty"`
	Waiting *int     `json:"waiting,omitempty"`

	KV *float64 `json:"kv_percent,omitempty"`
	// KVChange is in points, since the sample before.
	KVChange   *float64 `json:"kv_change,omitempty"`
	PrefixHits *float64 `json:"prefix_hit_percent,omitempty"`
	// Acceptance is the number of tokens that a step with a draft gave.
	Acceptance  *float64 `json:"acceptance_length,omitempty"`
	Preemptions *int     `json:"preemptions,omitempty"`

	Cards    []topology.Usage `json:"cards,omitempty"`
	Findings []Finding        `json:"findings,omitempty"`
	// Error says why the server gave no figures, and CardsError why the cards gave none.
	Error      string `json:"error,omitempty"`
	CardsError string `json:"cards_error,omitempty"`
}

// Source is the server that a sample is of.
type Source struct {
	Variant string `json:"variant,omitempty"`
	Model   string `json:"model,omitempty"`
	URL     string `json:"url,omitempty"`
	// Streams is how many requests it runs at once, at most.
	Streams int `json:"streams,omitempty"`
}

// orZero is for sums and thresholds, where an unknown counts for nothing.
func orZero[T any](known *T) (value T) {
	if known != nil {
		value = *known
	}
	return value
}
