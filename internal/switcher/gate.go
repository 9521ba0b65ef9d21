package switcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/verify"
)

// Verify puts the running variant through the gate, and records the result.
func (s *Switcher) Verify(ctx context.Context, adjust func(*verify.Target)) (verify.Report, error) {
	c, err := s.running(ctx)
	if err != nil {
		return verify.Report{}, err
	}
	target := s.gateTarget(c)
	adjust(&target)
	s.Report.Step("Running the gate on %s", c.title())
	report := verify.Run(ctx, target, func(check verify.Check) { s.Report.Detail("%s", check) })
	// A verdict on other terms than the variant's own, or one cut short, says
	// nothing about the container.
	if own := s.gateTarget(c); ctx.Err() == nil && sameTerms(own, target) {
		s.recordGate(c, report)
	}
	return report, nil
}

func sameTerms(a, b verify.Target) bool {
	return a.APIKey == b.APIKey && fmt.Sprint(a.Models, a.Expect) == fmt.Sprint(b.Models, b.Expect)
}

var errNotRunning = errors.New("no variant is running")

// running returns the slot's container that is up, be it one kept for debugging.
func (s *Switcher) running(ctx context.Context) (server, error) {
	sc, err := s.observe(ctx)
	if err != nil {
		return server{}, err
	}
	for _, c := range sc.leaving() {
		if c.Running {
			return c, nil
		}
	}
	return server{}, remedy.Attach(errNotRunning, "start one with: %s, or name another server with --url", s.Slot.Command("up"))
}

// Identity returns what the running variant was launched with.
func (s *Switcher) Identity(ctx context.Context) (launch.Identity, error) {
	c, err := s.running(ctx)
	if err != nil || !c.identified {
		return launch.Identity{}, remedy.Attach(cmp.Or(err, errNotRunning), "start one with: %s", s.Slot.Command("up"))
	}
	return c.identity, nil
}

// gate runs the eight checks on a container that is ready.
func (s *Switcher) gate(ctx context.Context, c server) (verify.Report, error) {
	var report verify.Report
	err := s.whileAlive(ctx, c, func(ctx context.Context) error {
		report = verify.Run(ctx, s.gateTarget(c), s.reportCheck)
		return GateError(report)
	})
	return report, err
}

// GateError names the checks that failed, or is nil.
func GateError(report verify.Report) error {
	if report.OK {
		return nil
	}
	var failed []string
	var first string
	for _, check := range report.Checks {
		if check.Result == verify.Fail {
			if failed = append(failed, check.Name); len(failed) == 1 {
				first = check.Detail
			}
		}
	}
	return fmt.Errorf("the gate failed (%s): %s", strings.Join(failed, ", "), first)
}

func (s *Switcher) reportCheck(check verify.Check) { s.Report(check) }

func (s *Switcher) gateTarget(c server) verify.Target {
	target := c.target()
	target.Inspect = func(ctx context.Context) (verify.Result, string) { return s.inspectPatches(ctx, c) }
	return target
}

func (s *Switcher) recordGate(c server, report verify.Report) {
	record, _ := s.State.Gate(c.ID)
	record.Time, record.Report, record.Proven = time.Now(), report, c.Started
	s.saved("the gate's result", s.State.SaveGate(c.ID, record))
}

// prove asks a container for one real completion. That is all the proof needed
// of one that has passed the gate before.
func (s *Switcher) prove(ctx context.Context, c server) error {
	err := s.whileAlive(ctx, c, func(ctx context.Context) error { return verify.Probe(ctx, c.target()) })
	if record, _ := s.State.Gate(c.ID); err == nil && record.Report.OK && !record.Proven.Equal(c.Started) {
		record.Proven = c.Started
		s.saved("the gate's result", s.State.SaveGate(c.ID, record))
	}
	return err
}
