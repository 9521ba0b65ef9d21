// Package stress sends a server the long and awkward requests that agents send.
package stress

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"club/internal/measure"
	"club/internal/measure/workload"
	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/verify"
)

// NotRun is the detail of the probes that were left when a run stopped.
const NotRun = "not run"

// Report has one check for each probe that was asked for.
type Report struct {
	OK      bool           `json:"ok"`
	Checks  []verify.Check `json:"checks"`
	Model   string         `json:"model"`
	Context int            `json:"context"`
	// Cause is why the run stopped early, unless it was interrupted.
	Cause  measure.Cause `json:"cause,omitempty"`
	Remedy string        `json:"remedy,omitempty"`
}

// Probe is one kind of request.
type Probe struct {
	Name    string
	attempt func(r run, ctx context.Context, seed int) (detail string, err error)
}

// The big needles are last, since they can kill the engine.
var probes = []Probe{
	{"needle-small", needle(10_000, 0.3)},
	{"needle-medium", needle(30_000, 0.5)},
	{"tool-result", run.toolResult},
	{"ide-agent", run.ideAgent},
	{"multi-turn", run.multiTurn},
	{"vision", run.vision},
	{"coding", run.coding},
	{"reasoning", run.reasoning},
	{"needle-large", needle(60_000, 0.7)},
	{"needle-huge", needle(90_000, 0.8)},
	{"needle-full", needle(1<<30, 0.92)},
}

// Names lists the probes in order.
func Names() (names []string) {
	for _, probe := range probes {
		names = append(names, probe.Name)
	}
	return names
}

// Select returns the named probes in their usual order, or all if none is named.
func Select(only []string) ([]Probe, error) {
	for _, name := range only {
		if !slices.Contains(Names(), name) {
			err := fmt.Errorf("there is no probe %.60q%s", name, remedy.DidYouMean(name, Names()))
			return nil, remedy.Attach(err, "give --only any of %s", strings.Join(Names(), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(probes), func(p Probe) bool {
		return len(only) > 0 && !slices.Contains(only, p.Name)
	}), nil
}

type run struct{ *workload.Subject }

// Run sends the probes one at a time, until the engine dies or ctx ends. An error
// means that the server failed before the first.
func Run(ctx context.Context, subject *workload.Subject, chosen []Probe, sink progress.Sink) (Report, error) {
	if err := subject.Calibrate(ctx, sink); err != nil {
		return Report{}, err
	}
	sink.Step("Stressing the server")
	report := Report{OK: true, Model: subject.Server.Model, Context: subject.Context}
	for i, probe := range chosen {
		check := verify.Check{Name: probe.Name, Result: verify.Fail, Detail: NotRun}
		if report.Cause == "" && ctx.Err() == nil {
			sink.Detail("%s, %d of %d", probe.Name, i+1, len(chosen))
			var err error
			check, err = run{subject}.try(ctx, probe)
			if measure.Fatal(err) {
				report.Cause = measure.CauseOf(err)
				report.Remedy = workload.Advice(report.Cause)
			}
		}
		report.Checks = append(report.Checks, check)
		report.OK = report.OK && check.Result != verify.Fail
	}
	return report, nil
}

func (r run) try(ctx context.Context, probe Probe) (verify.Check, error) {
	start := time.Now()
	detail, err := verify.BestOfThree(func(ctx context.Context, seed int) (string, error) {
		return probe.attempt(r, ctx, seed)
	})(ctx)
	// An engine can answer and then die, which must not be blamed on the next probe.
	if !measure.Fatal(err) {
		if gone := r.Alive(ctx); gone != nil {
			err = gone
		}
	}
	result, detail := verify.ResultOf(detail, err)
	if result == verify.Fail && ctx.Err() != nil {
		detail = NotRun
	}
	seconds := time.Since(start).Round(time.Millisecond).Seconds()
	return verify.Check{Name: probe.Name, Result: result, Detail: detail, Seconds: seconds}, err
}
