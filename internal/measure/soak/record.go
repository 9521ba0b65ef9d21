package soak

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"club/internal/measure"
	"club/internal/measure/workload"
	"club/internal/openai"
	"club/internal/topology"
)

const (
	// After this many faults the verdict is settled, and more load tells nothing.
	maxFaults = 20
	// A shorter reply is over too soon to have a rate.
	minTimedTokens = 16
)

// record is all that a run remembers. Its size does not depend on the run's length.
type record struct {
	planned time.Duration
	// hasCards is set if there must be readings of VRAM.
	hasCards bool
	stop     func()

	mu       sync.Mutex
	totals   Report
	timeline timeline
	drafts   openai.Speculation
}

func newRecord(model string, context int, options Options) *record {
	return &record{planned: options.Duration, timeline: timeline{width: firstWidth}, totals: Report{
		Format: reportFormat, Model: model, Context: context, Streams: options.Streams,
		Started: time.Now(), PlannedSeconds: options.Duration.Seconds(), Faults: []Fault{},
	}}
}

func (r *record) elapsed() time.Duration { return time.Since(r.totals.Started) }

func (r *record) timeIsUp() bool { return r.elapsed() >= r.planned }

// now is the present period. The last one also takes what ends after the time is up.
func (r *record) now() *period { return r.timeline.at(min(r.elapsed(), r.planned-1)) }

func (r *record) addReply(reply measure.Timing) {
	r.mu.Lock()
	defer r.mu.Unlock()
	usage, now := reply.Usage, r.now()
	now.replies++
	r.totals.Replies++
	r.totals.ToolCalls += len(reply.ToolCalls)
	r.totals.Tokens += usage.CompletionTokens
	r.totals.LongestPrompt = max(r.totals.LongestPrompt, usage.PromptTokens)
	now.addDrafts(reply.Timings.Speculation())
	// A parser holds a call back, which would pass for speed; and as streams end, the rest speed up.
	hasRate := usage.CompletionTokens >= minTimedTokens && reply.TTFT > 0 && reply.Wall > reply.TTFT
	if !hasRate || len(reply.ToolCalls) > 0 || r.timeIsUp() {
		return
	}
	band := min(max(0, usage.PromptTokens*bands/r.totals.Context), bands-1)
	now.decode[band].add(float64(usage.CompletionTokens) / (reply.Wall - reply.TTFT).Seconds())
	now.ttft[band].add(reply.TTFT.Seconds())
}

// addReading takes the engine's totals of drafts, and the VRAM in use. Zero is unknown.
func (r *record) addReading(drafts openai.Speculation, vram topology.Bytes) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := r.now()
	now.vram = max(now.vram, vram)
	if drafts.Drafts == 0 {
		return
	}
	if r.drafts.Drafts > 0 {
		now.addDrafts(drafts.Since(r.drafts))
	}
	r.drafts = drafts
}

// addFault reports whether the fault was kept. A dying engine fails every stream, but is one fault.
func (r *record) addFault(err error) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.totals.Cause != "" {
		return false
	}
	fault := Fault{rounded(r.elapsed().Seconds()), cmp.Or(measure.CauseOf(err), badText), err.Error()}
	r.now().faults++
	r.totals.Faults = append(r.totals.Faults, fault)
	if measure.Fatal(err) || len(r.totals.Faults) == maxFaults {
		r.totals.Cause, r.totals.Remedy = fault.Cause, workload.Advice(fault.Cause)
		r.stop()
	}
	return true
}

func (r *record) report(state State) Report {
	r.mu.Lock()
	defer r.mu.Unlock()
	report := r.totals
	report.State, report.Seconds, report.Faults = state, rounded(r.elapsed().Seconds()), slices.Clone(report.Faults)
	if report.Cause != "" {
		report.State = Stopped
	}
	r.now() // a quiet end is part of the timeline too
	report.Timeline = r.timeline.spans(report.Seconds)
	report.Overview = r.timeline.coarser((len(r.timeline.periods) + maxRows - 1) / maxRows).spans(report.Seconds)
	report.judge(r.timeline, r.hasCards)
	return report
}
