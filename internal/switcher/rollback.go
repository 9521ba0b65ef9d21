package switcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/switcher/state"
)

// rollbackMargin is what a rollback gets beyond the old variant's boot.
const rollbackMargin = 10 * time.Minute

// fail ends a switch that went wrong in a phase.
func (t *transaction) fail(ctx context.Context, phase string, cause error) (Result, error) {
	t.Report(progress.Failed{})
	interrupted := ctx.Err() != nil
	// The user's Ctrl-C has ended ctx, and a READY_TIMEOUT too short for the
	// new variant must not cost the old one as well.
	patient := *t.Switcher
	patient.ReadyTimeout = max(t.ReadyTimeout, DefaultReadyTimeout)
	t.Switcher = &patient
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), t.ReadyTimeout+rollbackMargin)
	defer cancel()
	t.lock.at(phaseRollback)

	t.findTrial(ctx)
	t.entry.Log = t.keepLog(ctx, t.trial)
	err := fmt.Errorf("%s failed at %s: %w", t.plan.Variant.Name, phase, cause)
	if interrupted {
		err = fmt.Errorf("the switch to %s was interrupted", t.plan.Variant.Name)
	} else {
		t.entry.Diagnosis = t.diagnose(ctx, cause)
	}
	if phase == phaseGate && !interrupted && !t.options.KeepFailed && t.entry.Diagnosis.Cause == "" {
		err = remedy.Attach(err, "to look at it while it runs: %s --keep-failed", t.plan.Request.Command(t.Slot))
	}
	t.entry.Error = err.Error()
	result := Result{Outcome: state.RolledBack, Log: t.entry.Log, Checks: t.report.Checks, Diagnosis: t.entry.Diagnosis}

	if t.options.KeepFailed && !interrupted && !t.trial.Started.IsZero() {
		result.Outcome = state.Kept
		t.recordGate(t.trial, t.report)
	} else if rollbackErr := t.rollBack(ctx); rollbackErr != nil {
		t.Report(progress.Failed{})
		result.Outcome = state.NotRestored
		err = errors.Join(err, remedy.Attach(fmt.Errorf("the rollback failed too: %w", rollbackErr), "try it again with: %s", t.Slot.Command("recover")))
	} else if phase == phaseCreate && !t.disturbed {
		result.Outcome = state.Refused
	}
	t.endPhase(phaseRollback)
	t.close(result.Outcome)
	result.Status, _ = t.status(ctx, nil) // Docker may be what failed
	result.Error = err.Error()
	return result, err
}

// findTrial refreshes the new container, which may exist even if its creation
// seemed to fail.
func (t *transaction) findTrial(ctx context.Context) {
	_ = t.persist(ctx, func() error { // the rollback reports a Docker that stays away
		now, err := t.inspect(ctx, cmp.Or(t.trial.ID, t.trial.Name))
		if err == nil {
			t.trial = now
		}
		return ignoreGone(err)
	})
}

func (t *transaction) rollBack(ctx context.Context) error {
	sc := scene{incumbents: t.plan.incumbents}
	if t.trial.ID != "" {
		sc.trial = &t.trial
	}
	if !t.disturbed && len(sc.incumbents) > 0 {
		return t.discard(ctx, sc.debris())
	}
	if summary := t.entry.Diagnosis.Summary; summary != "" && len(sc.incumbents) > 0 {
		t.Report.Note("%s", summary) // going back takes minutes
	}
	return t.settle(ctx, sc)
}
