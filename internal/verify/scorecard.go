package verify

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
)

// scorecard runs checks and collects their results.
type scorecard struct {
	onCheck func(Check)

	mu     sync.Mutex
	checks map[string]Check
}

func newScorecard(onCheck func(Check)) *scorecard {
	return &scorecard{onCheck: onCheck, checks: map[string]Check{}}
}

// run runs one check and reports whether it passed.
func (s *scorecard) run(ctx context.Context, c check) bool {
	s.runSideBySide(ctx, 1, []check{c})
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.checks[c.name].Result == Pass
}

// runSideBySide starts the parts of the checks in order, each as soon as a stream is free.
func (s *scorecard) runSideBySide(ctx context.Context, streams int, checks []check) {
	var group errgroup.Group
	group.SetLimit(max(1, streams))
	for _, c := range checks {
		if c.exempt != "" {
			s.mu.Lock()
			s.record(Check{Name: c.name, Result: NotApplicable, Detail: c.exempt})
			s.mu.Unlock()
			continue
		}
		outcomes, left := make([]outcome, len(c.parts)), len(c.parts)
		for i, work := range c.parts {
			group.Go(func() error {
				outcomes[i] = work.run(ctx)
				s.mu.Lock()
				defer s.mu.Unlock()
				if left--; left == 0 {
					s.record(judge(c.name, outcomes))
				}
				return nil
			})
		}
	}
	_ = group.Wait() // failures are in the record
}

func (s *scorecard) record(c Check) {
	s.checks[c.Name] = c
	if s.onCheck != nil {
		s.onCheck(c)
	}
}

func (s *scorecard) report(model string) Report {
	report := Report{OK: true, Model: model}
	for _, name := range Names() {
		report.Checks = append(report.Checks, s.checks[name])
		report.OK = report.OK && s.checks[name].Result != Fail
	}
	return report
}
