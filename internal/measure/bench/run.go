// Package bench measures how fast a server reads and writes: one request at a
// time, with several at once, in agents' sessions, and over the values of an engine's argument.
package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"club/internal/engine/monitor"
	"club/internal/measure"
	"club/internal/measure/results"
	"club/internal/progress"
)

// benchmark is a run in the making.
type benchmark struct {
	Options
	server *measure.Server
	report progress.Sink
	run    results.Run
	scale  scale
	// meter is nil if there are no cards to read.
	meter measure.Meter
	// over is set by a failure that every later request would share.
	over bool
}

// Run measures a server with options that have passed Check. What fails is in
// the run's Failures. If ctx ends, the run is Partial.
func Run(ctx context.Context, server *measure.Server, options Options, report progress.Sink) results.Run {
	b := &benchmark{Options: options, server: server, report: report}
	b.run = results.Run{
		Format: results.Format, Time: time.Now(), Label: options.Label,
		Conditions: observe(ctx, server), Figures: []results.Figure{},
	}
	if server.NewMeter != nil && len(b.run.Cards) > 0 {
		b.meter = server.NewMeter()
		defer b.meter.Close()
	}
	reading, _ := monitor.Read(ctx, server.Client, askTimeout)
	if others, _ := reading.InFlight(); others > 0 {
		b.note("other clients were using the server, which lowers its rates and blurs acceptance")
	}
	var last shape
	for _, s := range shapes {
		if !options.takes(s) || b.ended(ctx) {
			continue
		}
		sized, err := b.size(ctx, s)
		switch {
		case err != nil:
			b.fail(s, 0, err)
		case s.kind != chat && s.kind == last.kind && sized.promptTokens == last.promptTokens:
			b.note("%s is left out: at this size it would be the same as %s", s.name, last.name)
		default:
			b.measureLevels(ctx, sized)
			last = sized
		}
	}
	b.run.Partial = ctx.Err() != nil
	if b.run.Partial {
		report(progress.Failed{})
	}
	return b.run
}

func (b *benchmark) ended(ctx context.Context) bool { return b.over || ctx.Err() != nil }

// measureLevels measures a shape at each number of streams, and finds the knee of a concurrent one.
func (b *benchmark) measureLevels(ctx context.Context, s shape) {
	knee := 0
	for _, streams := range b.levels(s) {
		if b.ended(ctx) {
			break
		}
		failures := len(b.run.Failures)
		b.measure(ctx, s, streams)
		if s.kind != concurrent {
			continue
		}
		rate, measured := b.run.Figure(perStream.key(s, streams))
		// A stream that waits its turn is fast once it runs, and so proves nothing.
		limit := b.server.Streams
		if limit > 0 && streams > limit {
			b.note("streams beyond the server's %d wait their turn, and do not count towards the knee", limit)
		} else if measured && rate.Mean >= b.Floor && len(b.run.Failures) == failures {
			knee = streams
		}
	}
	if _, measured := b.run.Figure(perStream.key(s, b.levels(s)[0])); (measured || knee > 0) && ctx.Err() == nil {
		if b.run.Knees == nil {
			b.run.Knees = map[string]int{}
		}
		b.run.Knees[s.name], b.run.Floor = knee, b.Floor
	}
}

// measure takes a shape's rounds at one number of streams.
func (b *benchmark) measure(ctx context.Context, s shape, streams int) {
	title, unit := "Measuring "+s.name, "run"
	if streams > 0 {
		title, unit = fmt.Sprintf("%s, %d at once", title, streams), "round"
	}
	b.report.Step("%s", title)
	warmups, measured := b.repeats(s)
	var rounds []round
	failures := len(b.run.Failures)
	for i := -warmups; i < measured && !b.ended(ctx); i++ {
		if i < 0 {
			b.report.Detail("warm-up %d of %d", warmups+i+1, warmups)
		} else {
			b.report.Detail("%s %d of %d", unit, i+1, measured)
		}
		r, errs := b.runRound(ctx, s, max(1, streams))
		for _, err := range errs {
			b.fail(s, streams, err)
		}
		if i >= 0 && len(errs) == 0 {
			rounds = append(rounds, r)
		}
		if slices.ContainsFunc(errs, func(err error) bool { return measure.CauseOf(err) == measure.ContextRefused }) {
			break
		}
	}
	if len(b.run.Failures) > failures {
		b.report(progress.Failed{})
	}
	b.record(s, streams, rounds)
}

// fail records a failure. An interruption is none.
func (b *benchmark) fail(s shape, streams int, err error) {
	failure, failed := errors.AsType[measure.FailureError](err)
	if failed && !b.over {
		b.run.Failures = append(b.run.Failures, results.Failure{
			Shape: s.name, Streams: streams, Cause: failure.Cause, Error: failure.Err.Error(),
		})
		b.over = measure.Fatal(err)
	}
}

func (b *benchmark) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(b.run.Notes, note) {
		b.run.Notes = append(b.run.Notes, note)
	}
}
