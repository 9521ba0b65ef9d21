package switcher

import (
	"context"
	"time"

	"club/internal/launch"
	"club/internal/progress"
	"club/internal/switcher/state"
	"club/internal/verify"
)

// transaction is one switch in progress.
type transaction struct {
	*operation
	request launch.Request
	options Options
	local   *launch.Local
	warned  []string

	// entry is the switch in the history, which doubles as its journal.
	entry state.Switch
	// phaseStart is when the phase that is not yet in the entry began.
	phaseStart time.Time
	// begun are the steps that a rollback undoes.
	begun []step
}

// replace runs a plan's phases, and undoes them if one fails.
func (t *transaction) replace(ctx context.Context, p *plan) (Result, error) {
	if err := t.openEntry(p); err != nil {
		return Result{Outcome: state.Refused}, err
	}
	t.lock.holdRequests(ctx, phaseCreate)
	failed, err := t.runPhases(ctx, p.phases)
	if failed == phaseResume && ctx.Err() == nil {
		t.giveUpResuming(ctx, p.resumes.server, err)
		failed, err = t.runPhases(ctx, p.fallback)
	}
	if err != nil {
		return t.fail(ctx, p, failed, err)
	}
	return t.succeed(context.WithoutCancel(ctx), p), nil
}

// runPhases returns the name of the one that failed, if any.
func (t *transaction) runPhases(ctx context.Context, phases []phase) (failed string, _ error) {
	for _, phase := range phases {
		if err := t.runPhase(ctx, phase); err != nil {
			return phase.name, err
		}
	}
	return "", nil
}

func (t *transaction) giveUpResuming(ctx context.Context, c server, cause error) {
	t.report(progress.Failed{})
	t.report.Warn("%s is not resumed, and boots afresh: %v", c.title(), cause)
	t.entry.Resumed, t.entry.NotResumed, t.entry.Log = false, cause.Error(), t.keepLog(ctx, c)
	if t.entry.Log != "" {
		t.report.Note("its log is kept in %s", t.entry.Log)
	}
	t.gateReport = verify.Report{}
}

func (t *transaction) succeed(ctx context.Context, p *plan) Result {
	kept := t.trial
	if t.entry.Resumed {
		kept = p.resumes.server
	}
	kept.Name, kept.Running = p.launch.Spec.Name, true
	if !t.entry.Resumed {
		t.recordPool(ctx, p, kept)
	}
	result := Result{
		Outcome: t.verdict(), Status: t.statusOfAnswering(kept), Checks: t.gateReport.Checks, Resumed: t.entry.Resumed,
	}
	if result.Resumed && p.passedGate {
		result.Outcome = state.Verified
	}
	if now, err := t.readSlot(ctx); err == nil { // the switch is done, whatever Docker says now
		result.Parked = t.describeParked(now)
		t.suggestParking(ctx, p, now)
	}
	if len(result.Parked) > 0 && result.Parked[0].Variant == t.entry.From {
		t.entry.Parked = result.Parked[0].Way
	}
	t.closeEntry(result.Outcome)
	before, _ := p.slot.current()
	if before.url() != "" && before.url() != result.URL {
		t.noteMove(ctx, before.url(), result.URL)
	}
	return result
}

func (t *transaction) verdict() state.Outcome {
	if t.gateReport.OK {
		return state.Verified
	}
	return state.Unverified
}

func (t *transaction) recordPool(ctx context.Context, p *plan, booted server) {
	if len(p.launch.Cards) > 0 {
		t.warnUnsaved("the size of the pool", p.launch.RecordPool(t.pool(ctx, booted)))
	}
}

// noteMove points to the gateway, and not to PORT: one port for every variant may be the gateway's, or another slot's.
func (t *transaction) noteMove(ctx context.Context, from, to string) {
	advice := "club serve gives clients one address for every variant"
	if gateway, found := t.Endpoint(ctx); found {
		advice = "the gateway stays at " + gateway.URL
	}
	t.report.Note("the endpoint moved from %s to %s; %s", from, to, advice)
}

func (t *transaction) runPhase(ctx context.Context, phase phase) error {
	t.lock.at(phase.name)
	defer t.endPhase(phase.name)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if !phase.interruptible() {
		ctx = context.WithoutCancel(ctx)
	}
	for _, step := range phase.steps {
		t.begun = append(t.begun, step)
		if err := t.run(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// openEntry also shows, while nothing has stopped, whether the gate's result can be kept.
func (t *transaction) openEntry(p *plan) error {
	current, _ := p.slot.current()
	t.entry = state.Switch{
		Time: t.phaseStart, Slot: t.Slot, Variant: p.launch.Variant.Name, From: current.title(),
		Request: p.launch.Request, Trial: p.trial.Name, Outcome: state.Unfinished, Risks: t.risksOf(p.launch),
		Resumed: p.resumes != nil, Experiment: t.options.experiment,
	}
	t.endPhase(phasePrepare)
	err := t.State.SaveSwitch(t.entry)
	if t.options.NoVerify {
		t.warnUnsaved("the history", err)
		return nil
	}
	return t.unsaved("the history", err)
}

func (t *transaction) endPhase(name string) {
	now := time.Now()
	seconds := now.Sub(t.phaseStart).Round(time.Millisecond).Seconds()
	t.entry.Phases = append(t.entry.Phases, state.Phase{Name: name, Seconds: seconds})
	t.phaseStart = now
}

func (t *transaction) closeEntry(outcome state.Outcome) {
	t.entry.Outcome, t.entry.Checks = outcome, t.gateReport.Checks
	t.warnUnsaved("the history", t.State.SaveSwitch(t.entry))
}
