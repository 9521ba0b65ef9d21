package verify

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
)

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

func (r *runner) report(model string) Report {
	report := Report{OK: true, Model: model}
	for _, name := range Names() {
		report.Checks = append(report.Checks, r.checks[name])
		report.OK = report.OK && r.checks[name].Result != Fail
	}
	return report
}
