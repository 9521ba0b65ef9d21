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

// Finding names something that a sample shows.
type Finding string

// The findings.
const (
	Away        Finding = "server-away"
	Restarted   Finding = "restarted"
	Preempting  Finding = "preemptions"
	Stalled     Finding = "decode-stalled"
	KVFull      Finding = "kv-nearly-full"
	QueuedAtCap Finding = "queueing-at-cap"
	Queued      Finding = "queueing"
)

const (
	nearlyFullPercent = 90
	// Decode is stalled below this share of its usual rate.
	stalledShare = 0.25
	// A cache that grows by this many points while little is decoded is taking in a prompt.
	prefillGrowth = 0.2
	// A request that ends hides that growth for a sample, and one chunk can take several.
	prefillMemory = 15 * time.Second
	// usualWindow is about how many seconds of decoding the usual rate remembers.
	usualWindow = 60
)

// judge names what each sample of one run of an engine shows, given those before.
type judge struct {
	kv          *float64
	usualDecode float64
	lastPrefill time.Time
}

// examine fills in KVChange and Findings. Prefilling is true if the engine said so itself.
func (j *judge) examine(s *Sample, prefilling bool) {
	if s.KV != nil && j.kv != nil {
		s.KVChange = new(rounded(*s.KV - *j.kv))
	}
	j.kv = s.KV
	note := func(finding Finding, holds bool) {
		if holds {
			s.Findings = append(s.Findings, finding)
		}
	}
	waiting, atCap := orZero(s.Waiting) > 0, s.Source.Streams > 0 && orZero(s.Running) >= s.Source.Streams
	note(Preempting, orZero(s.Preemptions) > 0)
	note(Stalled, j.stalled(*s, prefilling))
	note(KVFull, orZero(s.KV) >= nearlyFullPercent)
	note(QueuedAtCap, waiting && atCap)
	note(Queued, waiting && !atCap)
}

func (j *judge) stalled(s Sample, prefilling bool) bool {
	if s.Decode == nil {
		return false
	}
	decode := *s.Decode
	if prefilling || orZero(s.KVChange) >= prefillGrowth || orZero(s.Prefill) > decode {
		j.lastPrefill = s.Time
	}
	// A lone request that reads its prompt holds nobody up.
	if orZero(s.Running) >= 2 && decode < stalledShare*j.usualDecode && s.Time.Sub(j.lastPrefill) <= prefillMemory {
		return true
	}
	if j.usualDecode == 0 {
		j.usualDecode = decode
	} else if decode > 0 {
		j.usualDecode += (decode - j.usualDecode) * min(1, s.Seconds/usualWindow)
	}
	return false
}
