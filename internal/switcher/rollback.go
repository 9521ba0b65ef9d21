package switcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"club/internal/diagnose"
	"club/internal/launch"
	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/switcher/state"
)

// rollbackMargin is what a rollback gets beyond the old variant's boot.
const rollbackMargin = 10 * time.Minute

// fail ends a switch that went wrong in a phase.
func (t *transaction) fail(ctx context.Context, p *plan, phase string, cause error) (Result, error) {
	interruption := context.Cause(ctx)
	ctx, cancel := t.windDown(ctx)
	defer cancel()
	t.lock.at(phaseRollback)
	err := t.examine(ctx, p, phase, cause, interruption)

	outcome := state.Kept
	if t.options.KeepFailed && interruption == nil && !t.trial.Started.IsZero() {
		if unsaved := t.recordGate(t.trial, t.gateReport); unsaved != nil {
			t.report.Warn("%v", unsaved)
		}
	} else {
		var rollbackErr error
		outcome, rollbackErr = t.rollBack(ctx, phase)
		if rollbackErr != nil {
			err = errors.Join(err, rollbackErr)
		}
	}
	t.endPhase(phaseRollback)
	t.closeEntry(outcome)
	status, _ := t.status(ctx, nil) // Docker may be what failed
	return Result{
		Outcome: outcome, Status: status, Checks: t.gateReport.Checks,
		Log: t.entry.Log, Error: err.Error(), Diagnosis: t.entry.Diagnosis,
	}, err
}

// windDown gives the time to put things back. The user's Ctrl-C has ended ctx, and a READY_TIMEOUT
// too short for the new variant must not cost the old one as well.
func (op *operation) windDown(ctx context.Context) (context.Context, context.CancelFunc) {
	op.bootTimeout = max(op.bootTimeout, DefaultReadyTimeout)
	return context.WithTimeout(context.WithoutCancel(ctx), op.bootTimeout+rollbackMargin)
}

// examine keeps the new container's log, and enters in the history what went wrong.
func (t *transaction) examine(ctx context.Context, p *plan, phase string, cause, interruption error) error {
	t.report(progress.Failed{})
	if !t.Docker.Answers(ctx) {
		cause = errDockerStopped
		t.awaitDocker(ctx) // the rollback reports one that stays away
	}
	t.findTrial(ctx)
	t.entry.Resumed, t.entry.Log = false, t.keepLog(ctx, t.trial)
	err := fmt.Errorf("the switch to %s was %w", p.launch.Variant.Name, interruption)
	if interruption == nil {
		err = t.explain(ctx, p.launch, phase, cause)
	}
	t.entry.Error = err.Error()
	return err
}

// explain words a failure, and looks for its cause where the engine may be at fault.
func (t *transaction) explain(ctx context.Context, l *launch.Launch, phase string, cause error) error {
	switch {
	case errors.Is(cause, errDockerStopped):
		return remedy.Attach(fmt.Errorf("%w during the switch to %s", cause, l.Variant.Name),
			"try again with: %s", l.Request.Command(t.Slot))
	case errors.Is(cause, errUnsaved):
		return fmt.Errorf("%s passed the gate, but club %w", l.Variant.Name, cause)
	}
	t.entry.Diagnosis = t.diagnose(ctx, l, cause)
	err := fmt.Errorf("%s failed at %s: %w", l.Variant.Name, phase, cause)
	if phase == phaseGate && !t.options.KeepFailed && t.entry.Diagnosis.Cause == "" {
		return remedy.Attach(err, "to look at it while it runs: %s --keep-failed", l.Request.Command(t.Slot))
	}
	if phase == phaseBoot && l.Sleeps && t.entry.Diagnosis.Cause == diagnose.Unknown {
		return remedy.Attach(err, "it was set up to sleep; try it without: %s --park=off", l.Request.Command(t.Slot))
	}
	return err
}

// findTrial refreshes the new container, which may exist even if its creation
// seemed to fail.
func (t *transaction) findTrial(ctx context.Context) {
	_ = t.retry(ctx, func() error { // the rollback reports a Docker that stays away
		now, err := t.inspect(ctx, cmp.Or(t.trial.ID, t.entry.Trial))
		if err == nil {
			t.trial = now
		}
		return err
	})
}

func (t *transaction) rollBack(ctx context.Context, failedPhase string) (state.Outcome, error) {
	steps := undo(t.begun)
	if summary := t.entry.Diagnosis.Summary; summary != "" && hasStep[restore](steps) {
		t.report(progress.Note(summary)) // going back takes minutes
	}
	verdict := t.gateReport // the variant that comes back may be gated too
	err := t.run(ctx, steps...)
	t.gateReport = verdict
	if err != nil {
		t.report(progress.Failed{})
		err = fmt.Errorf("the rollback failed too: %w", err)
		return state.NotRestored, remedy.Attach(err, "try it again with: %s", t.Slot.Command("recover"))
	}
	if failedPhase == phaseCreate && !hasStep[takeOver](t.begun) {
		return state.Refused, nil
	}
	return state.RolledBack, nil
}
