package switcher

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"club/internal/diagnose"
	"club/internal/launch"
	"club/internal/progress"
	"club/internal/switcher/state"
	"club/internal/verify"
)

// Result is how a switch ended. Its Status is that of the slot afterwards.
type Result struct {
	Outcome state.Outcome `json:"outcome"`
	Status
	Checks []verify.Check `json:"checks,omitempty"`
	// Resumed is whether the variant came back from parking, with no boot.
	Resumed bool `json:"resumed,omitempty"`
	// Log is the kept log of a failed boot.
	Log       string             `json:"log,omitempty"`
	Error     string             `json:"error,omitempty"`
	Diagnosis diagnose.Diagnosis `json:"diagnosis,omitzero"`
}

// Switch replaces what runs in the slot by the requested variant. If it fails,
// the result's outcome says what became of the previous one.
func (s *Switcher) Switch(ctx context.Context, request launch.Request, options Options) (Result, error) {
	refused := Result{Outcome: state.Refused}
	ctx, op, err := s.begin(ctx, "up", cmp.Or(request.Variant, "(the last good variant)"))
	if err != nil {
		return refused, err
	}
	defer op.lock.release()
	op.lock.at(phasePrepare)
	t := &transaction{
		operation: op, request: request, options: options,
		local: s.Planner.Local(s.Docker, op.report), phaseStart: time.Now(),
	}

	p, err := t.prepare(ctx)
	if err != nil {
		return refused, cmp.Or(context.Cause(ctx), err)
	}
	t.closeJournal(p.slot)
	if options.RetryParking {
		t.warnUnsaved("that parking is to be tried again", t.State.ForgetDistrust())
	}
	if p.keep != nil {
		return t.keepOrReplace(ctx, p)
	}
	return t.replace(ctx, p)
}

// prepare returns a plan that has passed every check and has all its downloads.
func (t *transaction) prepare(ctx context.Context) (*plan, error) {
	p, err := t.plan(ctx, nil)
	if err != nil {
		return nil, err
	}
	if !t.options.experiment { // every trial would repeat them
		for _, note := range notesOf(p.launch) {
			t.report(progress.Note(note))
		}
	}
	t.warnOnce(p.Warnings)
	if err := t.confirmRisks(ctx, p); err != nil {
		return nil, err
	}
	for _, download := range p.downloads {
		if p.Refused() {
			break
		}
		if err := t.run(ctx, download); err != nil {
			return nil, err
		}
		p, err = t.plan(ctx, nil)
		if err != nil {
			return nil, err
		}
		t.warnOnce(p.Warnings)
	}
	return p, p.Err()
}

// plan observes and decides. Refusals are in the plan's findings.
func (t *transaction) plan(ctx context.Context, failed *failedCheck) (*plan, error) {
	facts, l, err := t.observe(ctx, t.local, t.info, t.request, t.options)
	if err != nil {
		return nil, err
	}
	facts.failedCheck = failed
	p := decide(facts, l, t.options)
	slog.Debug("decided", "plan", p)
	return p, t.local.Save()
}

func (t *transaction) warnOnce(warnings []string) {
	for _, warning := range warnings {
		if !slices.Contains(t.warned, warning) {
			t.warned = append(t.warned, warning)
			t.report(progress.Warning(warning))
		}
	}
}

// keepOrReplace keeps the container that is there already, unless it does not work.
func (t *transaction) keepOrReplace(ctx context.Context, p *plan) (Result, error) {
	result, err := t.keep(ctx, p)
	if err == nil {
		return result, nil
	}
	refused, name := Result{Outcome: state.Refused}, p.launch.Variant.Name
	t.report(progress.Failed{})
	if ctx.Err() != nil {
		t.report.Note("%s is left as it is now; see: %s", name, t.Slot.Command("status"))
		return refused, err
	}
	if errors.Is(err, errUnsaved) {
		return refused, err
	}
	t.report.Warn("%s is there but does not work, so it is replaced: %v", name, err)

	failed := failedCheck{wasRunning: p.slot.residents[0].before.Running, answers: t.gateReport.Checks != nil}
	t.gateReport = verify.Report{}
	p, err = t.plan(ctx, &failed)
	if err != nil {
		return refused, err
	}
	if p.Refused() {
		return refused, p.Err()
	}
	return t.replace(ctx, p)
}

func (t *transaction) keep(ctx context.Context, p *plan) (Result, error) {
	if err := t.run(ctx, p.keep...); err != nil {
		return Result{}, err
	}
	c, err := t.inspect(ctx, p.slot.residents[0].ID)
	if err != nil {
		return Result{}, err
	}
	result := Result{Outcome: outcomeOfKeeping(p.slot), Status: t.statusOfAnswering(c), Checks: t.gateReport.Checks}
	before := p.slot.residents[0]
	result.Resumed = before.Parked && before.Started.Equal(c.Started)
	result.Parked = t.describeParked(slotContents{setAside: p.slot.setAside})
	return result, nil
}

func outcomeOfKeeping(slot slotContents) state.Outcome {
	if current, found := slot.current(); found && !current.Running {
		return state.Restarted
	}
	return state.Unchanged
}
