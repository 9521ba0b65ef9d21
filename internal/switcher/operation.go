package switcher

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"club/internal/docker"
	"club/internal/progress"
	"club/internal/switcher/state"
	"club/internal/topology"
	"club/internal/verify"
)

// operation is one command's work on a slot, under the lock.
type operation struct {
	*Switcher
	info docker.Info
	lock *lock
	// report is Report, also told to whoever asks the lock.
	report       progress.Sink
	bootTimeout  time.Duration
	dockerIsGone bool

	// What the steps of a switch hand on to later ones: the new container, its
	// cards as they were just before it started, and the gate's verdict.
	trial      server
	emptyCards []topology.Card
	gateReport verify.Report
}

// begin takes the lock, which the caller must release. Another command can end the context that it returns.
func (s *Switcher) begin(ctx context.Context, command ...string) (context.Context, *operation, error) {
	info, err := s.Docker.Info(ctx)
	if err != nil {
		return ctx, nil, err
	}
	ctx, lock, err := acquire(ctx, info.ID, s.Slot, s.Slot.Command(command...))
	if err != nil {
		return ctx, nil, err
	}
	report := func(event progress.Event) {
		lock.show(event)
		s.Report(event)
	}
	return ctx, &operation{Switcher: s, info: info, lock: lock, report: report, bootTimeout: s.ReadyTimeout}, nil
}

// run stops at the first step that fails.
func (op *operation) run(ctx context.Context, steps ...step) error {
	for _, step := range steps {
		began := time.Now()
		slog.Debug("step begins", "step", step.String())
		err := step.run(ctx, op)
		slog.Debug("step ends", "step", step.String(), "took", time.Since(began), "err", err)
		if err != nil {
			return err
		}
	}
	return nil
}

// idOf also knows the trial, which had no ID when its steps were decided.
func (op *operation) idOf(c server) string { return cmp.Or(c.ID, op.trial.ID) }

// estimate is how long a phase took when the variant last started.
func (s *Switcher) estimate(variantName, phase string) time.Duration {
	entry, _ := s.State.Last(s.Slot, func(e state.Switch) bool {
		return e.Variant == variantName && e.Committed() && !e.Resumed
	})
	return entry.Took(phase)
}

// closeJournal completes the history entry of a switch whose process died.
func (op *operation) closeJournal(slot slotContents) {
	entry, found := op.State.Newest(op.Slot)
	if !found || entry.Outcome != state.Unfinished {
		return
	}
	current, _ := slot.current()
	record, _ := op.State.Gate(current.ID)
	entry.Resumed = entry.Resumed && slot.trial == nil && current.title() == entry.Variant &&
		current.Labels[trialLabel] != entry.Trial
	switch {
	case current.Labels[trialLabel] != entry.Trial && !entry.Resumed:
		entry.Outcome = state.Interrupted
	case record.Report.OK:
		entry.Outcome = state.Verified
	default:
		entry.Outcome = state.Unverified
	}
	op.warnUnsaved("the history", op.State.SaveSwitch(entry))
}

// poll calls done until it reports true or ctx ends, for what only another
// process knows. It looks often at first and ever less so, which keeps the
// delay that it adds to a hundredth of the wait.
func poll(ctx context.Context, done func() bool) error {
	const shortest, longest = 5 * time.Millisecond, 500 * time.Millisecond
	for start := time.Now(); !done(); {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(min(max(time.Since(start)/100, shortest), longest)):
		}
	}
	return nil
}
