// Package fit predicts how vLLM will share out a card, and so whether a
// variant will boot and how much context it will hold. It is pure arithmetic,
// which docs/fit.md sets out.
package fit

import (
	"fmt"
	"math"
	"slices"

	"club/internal/topology"
	"club/internal/variant"
)

// Verdict is the short answer.
type Verdict string

// The verdicts.
const (
	Fits    Verdict = "fits"
	Tight   Verdict = "tight" // it boots, but the streams cannot all be full at once
	No      Verdict = "no"    // it does not boot
	Unknown Verdict = "unknown"
)

// ErrorBand is how far a card's pool may be from the estimate.
const ErrorBand = 3 * topology.GiB / 2

// Question is a vLLM variant on cards of one size.
type Question struct {
	// Variant has its final flags, with tensor-parallel-size among them.
	Variant variant.Variant
	Model   Model
	// Draft is a drafter with weights of its own, or nil.
	Draft *Model
	// Card is the usable memory of the smallest card.
	Card topology.Bytes
}

// Capacity is what the pool holds with one KV type.
type Capacity struct {
	Verdict    Verdict `json:"verdict"`
	PoolTokens int     `json:"pool_tokens"`
	KVType     string  `json:"kv_type,omitempty"`
	// MaxContext is for the variant's streams, and MaxStreams at its context.
	MaxContext int `json:"max_context"`
	MaxStreams int `json:"max_streams"`
	// WithoutDrafter marks a type that is safe only with the drafter off, and
	// is reckoned so.
	WithoutDrafter bool `json:"without_drafter,omitempty"`
	// Needs is the options or the setting without which vLLM will not start.
	Needs string `json:"needs,omitempty"`
}

// Limit is the largest context that so many streams can all fill.
type Limit struct {
	Streams int `json:"streams"`
	Context int `json:"context"`
}

// Report is the answer, as "club fit --json" prints it.
type Report struct {
	Variant string `json:"variant"`
	Capacity
	// Reason says why the verdict is "no" or "unknown".
	Reason  string `json:"reason,omitempty"`
	Context int    `json:"context,omitempty"`
	Streams int    `json:"streams,omitempty"`
	Cards   int    `json:"cards,omitempty"`
	Memory  Memory `json:"memory,omitzero"`
	// Close means that whether it boots lies within the ErrorBand.
	Close bool `json:"close,omitempty"`
	// Certain means that the flags alone make the verdict "no", whatever the memory.
	Certain bool `json:"-"`
	// Limits starts with one stream.
	Limits  []Limit    `json:"limits,omitempty"`
	KVTypes []Capacity `json:"kv_types,omitempty"`
	Source  string     `json:"source,omitempty"`
	Notes   []string   `json:"notes,omitempty"`
	// Sleepers is set where parking leaves something on the cards.
	Sleepers *Sleepers `json:"sleepers,omitempty"`
}

// Sleepers are the variants that are parked by sleep beside one that runs.
type Sleepers struct {
	// Each keeps this much on every card, and the memory that is left free has Room for so many.
	Each topology.Bytes `json:"each_bytes"`
	Room int            `json:"room"`
}

// CannotTell is the report on a variant that cannot be estimated.
func CannotTell(name, reason string) Report {
	return Report{Variant: name, Capacity: Capacity{Verdict: Unknown}, Reason: reason}
}

// Predict answers a question. It fails only on a flag with a bad value.
func Predict(q Question) (Report, error) {
	s, err := newServer(q)
	if err != nil {
		return Report{}, err
	}
	if reason := s.beyondReckoning(); reason != "" {
		return CannotTell(q.Variant.Name, reason), nil
	}
	p := s.pool()
	r := Report{
		Variant: q.Variant.Name, Capacity: p.capacity(), Context: p.context, Streams: p.streams,
		Cards: int(s.tensor * s.stages * s.replicas), Memory: p.memory(),
		Limits: p.limits(), KVTypes: p.alternatives(), Source: s.Source, Notes: p.notes(),
	}
	r.Close = math.Abs(p.spare()) <= float64(ErrorBand)
	if r.Verdict == No {
		r.Reason = p.whyNot()
	}
	if r.Needs != "" {
		o := p.objection()
		r.Verdict, r.Reason, r.Close, r.Certain = No, o.reason, o.close, !o.estimated
	}
	return r, nil
}

func (p pool) limits() []Limit {
	counts := []int{1, 2, 4, 8, p.streams}
	slices.Sort(counts)
	var limits []Limit
	for _, streams := range slices.Compact(counts) {
		limits = append(limits, Limit{streams, p.largestContext(streams)})
	}
	return limits
}

// alternatives reckons the same server with each KV type. The variant's own
// takes the place of one of the same size.
func (p pool) alternatives() []Capacity {
	names := slices.Clone(compared)
	if i := slices.IndexFunc(names, func(name string) bool { return kvTypes[name] == kvTypes[p.kvName] }); i >= 0 {
		names[i] = p.kvName
	} else {
		names = append(names, p.kvName)
	}
	var all []Capacity
	for _, name := range names {
		s := p.server
		s.kvName = name
		dropDrafter := s.speculative && s.kv().turboQuant
		if dropDrafter {
			s.speculative, s.mtp, s.draft, s.depth = false, false, nil, 0
		}
		if s.beyondReckoning() == "" {
			c := s.pool().capacity()
			c.WithoutDrafter = dropDrafter
			all = append(all, c)
		}
	}
	return all
}

func (p pool) whyNot() string {
	lacking := -p.spare() / gib
	switch {
	case p.excess > 0 && p.bytes > 0:
		return fmt.Sprintf("the weights and a pool of the size that is set need %.1f GiB more on each card", lacking)
	case p.excess > 0:
		return fmt.Sprintf("the weights and overhead leave no room for a pool: each card lacks %.1f GiB", lacking)
	}
	return fmt.Sprintf("one full sequence needs %.1f GiB on each card, and the pool has %.1f",
		p.bytes/gib+lacking, p.bytes/gib)
}

var unreckonedFlags = []string{
	"enable-lora", "hf-overrides", "mm-processor-kwargs", "compilation-config", "kv-cache-dtype-skip-layers",
}

func (p pool) notes() []string {
	var notes []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	add(p.speculative && p.kv().turboQuant,
		"TurboQuant with a drafter gives garbage while the server looks healthy; add --set speculative-config=null")
	add(p.context > p.Model.context,
		"the model's own context is %d tokens, and vLLM refuses more unless its RoPE is scaled", p.Model.context)
	add(p.replicas > 1, "the pool and the streams are those of one of %.0f replicas", p.replicas)
	for _, flag := range unreckonedFlags {
		add(p.uses(flag), "the estimate takes no account of %s", flag)
	}
	return notes
}
