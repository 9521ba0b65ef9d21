package switcher

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"club/internal/docker"
	"club/internal/progress"
	"club/internal/switcher/state"
	"club/internal/topology"
	"club/internal/verify"
)

// The phases of a switch, as the history names them.
const (
	phasePrepare  = "prepare"
	phaseCreate   = "create"
	phaseDrain    = "drain"
	phaseStop     = "stop"
	phaseBoot     = "boot"
	phaseGate     = "gate"
	phaseCommit   = "commit"
	phaseRollback = "rollback"
)

// transaction is one switch in progress.
//
// Calls that change something run to their end even when the context is
// cancelled: Docker would finish them anyway, behind the rollback's back.
type transaction struct {
	*Switcher
	options Options
	lock    *lock
	plan    *Plan
	entry   state.Switch

	// phaseStart is when the phase that is not yet in the entry began.
	phaseStart time.Time
	// trial is the new container. Until it exists, only its name is set.
	trial server
	// disturbed is whether anything was done to the incumbents.
	disturbed bool
	// emptyCards are its cards as they were just before it started.
	emptyCards []topology.Card
	report     verify.Report
}

func (s *Switcher) begin(lock *lock, options Options) *transaction {
	lock.at(phasePrepare)
	return &transaction{Switcher: s, options: options, lock: lock, phaseStart: time.Now()}
}

func (t *transaction) run(ctx context.Context, plan *Plan) (Result, error) {
	t.open(plan)
	t.lock.disturb(ctx, phaseCreate)

	for _, phase := range []struct {
		name string
		run  func(context.Context) error
	}{
		{phaseCreate, t.create},
		{phaseDrain, t.drain},
		{phaseStop, t.stop},
		{phaseBoot, t.boot},
		{phaseGate, t.verify},
		{phaseCommit, t.commit},
	} {
		t.lock.at(phase.name)
		err := context.Cause(ctx)
		if err == nil {
			err = phase.run(ctx)
		}
		t.endPhase(phase.name)
		if err != nil {
			return t.fail(ctx, phase.name, err)
		}
	}
	return t.succeed(), nil
}

// open starts the history entry, which doubles as the journal.
func (t *transaction) open(plan *Plan) {
	current, _ := plan.current()
	t.plan = plan
	t.trial.Name = plan.Spec.Name + "-next-" + strings.ToLower(rand.Text()[:6])
	t.entry = state.Switch{
		Time: t.phaseStart, Slot: t.Slot, Variant: plan.Variant.Name, From: current.title(),
		Request: plan.Request, Trial: t.trial.Name, Outcome: state.Unfinished, Risks: plan.risks,
	}
	t.endPhase(phasePrepare)
	t.saved("the history", t.State.SaveSwitch(t.entry))
}

func (t *transaction) endPhase(name string) {
	now := time.Now()
	t.entry.Phases = append(t.entry.Phases, state.Phase{Name: name, Seconds: now.Sub(t.phaseStart).Round(time.Millisecond).Seconds()})
	t.phaseStart = now
}

func (t *transaction) close(outcome state.Outcome) {
	t.entry.Outcome, t.entry.Checks = outcome, t.report.Checks
	t.saved("the history", t.State.SaveSwitch(t.entry))
}

func (t *transaction) create(ctx context.Context) (err error) {
	ctx = context.WithoutCancel(ctx)
	replaces := []standing{}
	for _, c := range t.plan.incumbents {
		replaces = append(replaces, c.before)
	}
	replacesJSON, err := json.Marshal(replaces)
	if err != nil {
		return err
	}
	t.trial.ID, err = t.Docker.Create(ctx, t.plan.Spec, t.trial.Name, map[string]string{
		trialLabel: t.trial.Name, replacesLabel: string(replacesJSON), digestLabel: t.plan.digest(), fileLabel: t.plan.readableFile(),
	})
	if err != nil {
		return err
	}
	// The new container now remembers the incumbents, so an earlier trial can go.
	t.disturbed = t.plan.trial != nil
	return t.discard(ctx, t.plan.debris())
}

func (t *transaction) stop(ctx context.Context) (err error) {
	stopped := len(t.plan.debris()) > 0
	for _, c := range t.plan.incumbents {
		t.disturbed, stopped = true, stopped || c.Running
		if c.Running {
			t.Report.Step("Stopping %s", c.title())
		}
		// With its policy, a restart of Docker would bring it back mid-switch.
		if err := t.Docker.SetRestart(context.WithoutCancel(ctx), c.ID, docker.NoRestart); err != nil {
			return err
		}
		if err := t.Docker.Stop(context.WithoutCancel(ctx), c.ID); err != nil {
			return err
		}
	}
	patience := time.Duration(0)
	if stopped && len(t.plan.Cards) > 0 {
		patience = releasePatience
		t.Report(progress.Detail("waiting for the cards' memory"))
	}
	t.emptyCards, err = t.awaitVRAM(ctx, t.plan.Identity, patience)
	return err
}

func (t *transaction) boot(ctx context.Context) error {
	t.Report(progress.Step{Title: "Starting " + t.plan.Variant.Name, Estimate: t.estimate(t.plan.Variant.Name, phaseBoot)})
	started, err := t.start(ctx, t.trial.ID)
	if err != nil {
		return err
	}
	t.trial = started
	return t.awaitReady(ctx, t.trial)
}

func (t *transaction) verify(ctx context.Context) (err error) {
	if t.options.NoVerify {
		return nil
	}
	t.Report(progress.Step{Title: "Running the gate", Estimate: t.estimate(t.plan.Variant.Name, phaseGate)})
	t.report, err = t.gate(ctx, t.trial)
	record := state.Gate{Time: time.Now(), Report: t.report, Proven: t.trial.Started, Held: t.heldSince(ctx, t.plan.Identity, t.emptyCards)}
	t.saved("the gate's result", t.State.SaveGate(t.trial.ID, record))
	return err
}

// commit gives the new container its name. Everything before the rename can
// be undone, and nothing after it can fail the switch.
func (t *transaction) commit(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	name := t.plan.Spec.Name
	if err := t.Docker.SetRestart(ctx, t.trial.ID, t.plan.Spec.Restart); err != nil {
		return err
	}
	var replaced []server
	for _, c := range t.plan.incumbents {
		replaced = append(replaced, c.server)
		if c.Name == name {
			if err := t.Docker.Rename(ctx, c.ID, strings.Replace(t.trial.Name, name+"-next-", name+"-previous-", 1)); err != nil {
				return err
			}
		}
	}
	if err := t.Docker.Rename(ctx, t.trial.ID, name); err != nil {
		// Only the answer may have been lost.
		if now, _ := t.inspect(ctx, t.trial.ID); now.Name != name {
			return err
		}
	}
	t.trial.Name = name
	if err := t.discard(ctx, replaced); err != nil {
		t.Report.Warn("the old container is stopped but still there; %q removes it: %v", t.Slot.Command("recover"), err)
	}
	return nil
}

func (t *transaction) succeed() Result {
	outcome := state.Verified
	if t.options.NoVerify {
		outcome = state.Unverified
	}
	t.close(outcome)
	if before, _ := t.plan.current(); before.url() != "" && before.url() != t.trial.url() {
		t.Report(progress.Note(fmt.Sprintf("the endpoint moved from %s to %s; set PORT in .env to keep one port for every variant",
			before.url(), t.trial.url())))
	}
	return Result{Outcome: outcome, Status: t.statusOfAnswering(t.trial), Checks: t.report.Checks}
}

// estimate is how long a phase took when the variant last started.
func (s *Switcher) estimate(variantName, phase string) time.Duration {
	entry, _ := s.State.Last(s.Slot, func(e state.Switch) bool { return e.Variant == variantName && e.Committed() })
	return entry.Took(phase)
}
