package switcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"club/internal/launch"
	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/switcher/state"
)

// stepExperiment is what the lock's holder does between a lab's boots.
const stepExperiment = "experiment"

// Lab is a slot that is lent out for trials. No trial is committed, so together they are one
// unfinished switch: what ran before stays, stopped, and Recover brings it back after a kill.
type Lab struct {
	// Report shows progress, also to whoever asks the lock.
	Report progress.Sink

	op       *operation
	options  Options
	original resident
	drained  bool
	warned   []string
}

// The errors of Try that say how far a trial came. Any other is of one that did not boot.
var (
	ErrRefused    = errors.New("refused")
	ErrFailedGate = errors.New("failed the gate")
	// ErrDisturbed says nothing of the trial's settings: its container was killed, or Docker stopped.
	ErrDisturbed = errors.New("disturbed")
)

// OpenLab takes the lock and holds the gateway's requests until Close. Another command can end
// the context that it returns.
func (s *Switcher) OpenLab(ctx context.Context, command string, options Options) (context.Context, *Lab, error) {
	ctx, op, slot, err := s.beginUpkeep(ctx, command)
	if err != nil {
		return ctx, nil, err
	}
	op.lock.at(stepExperiment)
	op.report.Note("should this command be killed, bring the server back with: %s", s.Slot.Command("recover"))
	options.experiment = true
	original, _ := slot.current()
	return ctx, &Lab{Report: op.report, op: op, options: options, original: original}, nil
}

// Switcher is the slot's, which can tell what runs.
func (l *Lab) Switcher() *Switcher { return l.op.Switcher }

// Try has a request serve and pass the gate, in place of the trial before. The original's own
// request gets the original's container. After a failure nothing may run.
func (l *Lab) Try(ctx context.Context, request launch.Request) error {
	defer l.op.lock.at(stepExperiment)
	op := *l.op
	t := &transaction{
		operation: &op, request: l.setUpAsOriginal(request), options: l.options, warned: l.warned,
		local: op.Planner.Local(op.Docker, op.report), phaseStart: time.Now(),
	}
	p, err := t.prepare(ctx)
	l.warned = t.warned
	if err != nil {
		op.report(progress.Failed{})
		return cmp.Or(context.Cause(ctx), error(stageError{err, ErrRefused}))
	}
	if err := l.drain(ctx); err != nil {
		return err
	}
	if p.keep != nil {
		l.original.before.Running = true
		return op.runToEnd(ctx, p.keep...)
	}
	return t.try(ctx, p)
}

// IsDisturbed reports whether what ErrDisturbed stands for has happened since Try succeeded.
func (l *Lab) IsDisturbed(ctx context.Context) bool {
	slot, err := l.op.readSlot(ctx)
	return err != nil || slot.trial != nil && slot.trial.wasKilled()
}

// setUpAsOriginal parks nothing, since that would take memory from the trials. A trial of a variant
// that is set up to sleep is set up so too, as it will be in use.
func (l *Lab) setUpAsOriginal(request launch.Request) launch.Request {
	request.Park = launch.ParkOff
	if was := l.original.identity; was.Sleeps && was.Request.Variant == request.Variant {
		request.Park = launch.ParkOn
	}
	return request
}

// drain lets the clients' requests finish, which would be cut off or blur the first measurement.
func (l *Lab) drain(ctx context.Context) error {
	if l.drained || !l.original.Running || l.options.Drain == 0 {
		return nil
	}
	l.drained = true
	return l.op.run(ctx, drain{l.original.server, l.options.Drain})
}

// Close brings back what ran before, even if ctx has ended. An error means that it does not serve.
func (l *Lab) Close(ctx context.Context) error {
	op := l.op
	defer op.lock.release()
	ctx, cancel := op.windDown(ctx)
	defer cancel()
	op.report.Step("Planning the way back")
	if !op.Docker.Answers(ctx) {
		op.awaitDocker(ctx) // reading the slot reports one that stays away
	}
	slot, err := op.readSlot(ctx)
	if err == nil {
		err = op.runToEnd(ctx, recoverySteps(slot.restoringTo(l.original.before.Running))...)
	}
	op.report(progress.Done{})
	return remedy.Attach(err, "try it again with: %s", op.Slot.Command("recover"))
}

// try is replace without a commit or a rollback.
func (t *transaction) try(ctx context.Context, p *plan) error {
	if err := t.openEntry(p); err != nil {
		return stageError{err, ErrRefused}
	}
	failed, err := t.runPhases(ctx, p.phases)
	if err == nil {
		t.recordPool(ctx, p, t.trial)
		t.closeEntry(t.verdict())
		return nil
	}
	interruption := context.Cause(ctx)
	ctx, cancel := t.windDown(ctx)
	defer cancel()
	err = t.examine(ctx, p, failed, err, interruption)
	disturbed := errors.Is(err, errDockerStopped) || t.trial.wasKilled()
	t.closeEntry(state.FailedTrial)
	if t.trial.ID != "" {
		_ = t.run(ctx, abort{t.trial}) // the next trial, or Close, removes it and says what is wrong
	}
	if found := t.entry.Diagnosis; found.Cause != "" {
		err = fmt.Errorf("%w (%s: %s)", err, found.Cause, found.Summary)
	}
	if t.entry.Log != "" {
		err = fmt.Errorf("%w; its log is %s", err, t.entry.Log)
	}
	switch {
	case disturbed:
		return stageError{err, ErrDisturbed}
	case failed == phaseGate:
		return stageError{err, ErrFailedGate}
	}
	return err
}

// stageError marks an error, and leaves its words alone.
type stageError struct {
	error
	stage error
}

func (e stageError) Is(target error) bool { return target == e.stage }
func (e stageError) Unwrap() error        { return e.error }

// BootTime is how long a variant's last boot and gate took in the slot, or 0.
func (s *Switcher) BootTime(variantName string) time.Duration {
	return s.estimate(variantName, phaseBoot) + s.estimate(variantName, phaseGate)
}
