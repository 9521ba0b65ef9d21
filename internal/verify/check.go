package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// check is the plan for one line of the report. It passes when all its parts do.
type check struct {
	name  string
	parts []part
	// exempt says why the check does not apply, if that is known beforehand.
	exempt string
}

// part is work that has one request in flight at a time. It returns what it saw.
type part func(context.Context) (detail string, err error)

// NotApplicableError comes from a check which finds that the server lacks its feature.
type NotApplicableError string

func (e NotApplicableError) Error() string { return string(e) }

// ResultOf turns what a check returned into a result and its detail.
func ResultOf(detail string, err error) (Result, string) {
	if err == nil {
		return Pass, detail
	}
	if _, exempt := errors.AsType[NotApplicableError](err); exempt {
		return NotApplicable, err.Error()
	}
	return Fail, err.Error()
}

type outcome struct {
	result     Result
	detail     string
	start, end time.Time
}

func (p part) run(ctx context.Context) outcome {
	start := time.Now()
	if ctx.Err() != nil {
		return outcome{Fail, fmt.Sprintf("not run: %v", whyStopped(ctx)), start, start}
	}
	result, detail := ResultOf(p(ctx))
	return outcome{result, detail, start, time.Now()}
}

// judge gives a check the worst result of its parts, and the details behind that result.
func judge(name string, outcomes []outcome) Check {
	result, end := outcomes[0].result, outcomes[0].end
	details := map[Result][]string{}
	for _, o := range outcomes {
		details[o.result] = append(details[o.result], o.detail)
		if o.result == Fail {
			result = Fail
		}
		if o.end.After(end) {
			end = o.end
		}
	}
	seconds := float64(end.Sub(outcomes[0].start).Milliseconds()) / 1000
	return Check{name, result, strings.Join(slices.Compact(details[result]), "; "), seconds}
}

// exemption says why a check of an optional feature does not apply, or returns "".
func (g *gate) exemption(name string, has func(Features) bool) string {
	switch {
	case slices.Contains(g.Skip, name):
		return "declared not to apply to this model"
	case g.Expect != nil && !has(*g.Expect):
		return "not expected of this server"
	}
	return ""
}

func whyStopped(ctx context.Context) error {
	cause := context.Cause(ctx)
	switch {
	case errors.Is(cause, context.DeadlineExceeded):
		return fmt.Errorf("the time limit was reached (%w)", cause)
	case errors.Is(cause, context.Canceled):
		return fmt.Errorf("interrupted (%w)", cause)
	default:
		return cause
	}
}

// runner runs checks and collects their results.
type runner struct {
	onCheck func(Check)

	mu     sync.Mutex
	checks map[string]Check
}

func newRunner(onCheck func(Check)) *runner {
	return &runner{onCheck: onCheck, checks: map[string]Check{}}
}

// run runs one check and reports whether it passed.
func (r *runner) run(ctx context.Context, c check) bool {
	r.runSideBySide(ctx, 1, []check{c})
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.checks[c.name].Result == Pass
}

// runSideBySide starts the parts of the checks in order, each as soon as a stream is free.
func (r *runner) runSideBySide(ctx context.Context, streams int, checks []check) {
	var group errgroup.Group
	group.SetLimit(max(1, streams))
	for _, c := range checks {
		if c.exempt != "" {
			r.mu.Lock()
			r.record(Check{Name: c.name, Result: NotApplicable, Detail: c.exempt})
			r.mu.Unlock()
			continue
		}
		outcomes, left := make([]outcome, len(c.parts)), len(c.parts)
		for i, work := range c.parts {
			group.Go(func() error {
				outcomes[i] = work.run(ctx)
				r.mu.Lock()
				defer r.mu.Unlock()
				left--
				if left == 0 {
					r.record(judge(c.name, outcomes))
				}
				return nil
			})
		}
	}
	_ = group.Wait() // failures are in the record
}

func (r *runner) record(c Check) {
	r.checks[c.Name] = c
	if r.onCheck != nil {
		r.onCheck(c)
	}
}

func (r *runner) report(model string, names []string) Report {
	report := Report{OK: true, Model: model}
	for _, name := range names {
		report.Checks = append(report.Checks, r.checks[name])
		report.OK = report.OK && r.checks[name].Result != Fail
	}
	return report
}
