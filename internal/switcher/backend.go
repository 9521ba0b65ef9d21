package switcher

import (
	"context"

	"club/internal/launch"
	"club/internal/switcher/state"
	"club/internal/verify"
)

// Backend is a slot as its gateway sees it.
type Backend struct {
	Status
	// ID is the container's. Run changes whenever that is replaced, started again or parked.
	ID, Run string
	APIKey  string
	Models  []string
	Context int
	// Checks are those of the container that Status describes.
	Checks []verify.Check
	// Identity is that of the variant which serves the slot, or did before the switch.
	Identity launch.Identity
	// Broken is whether a switch was cut off, or Docker has given up on the engine. Recover mends both.
	Broken bool
	// Abandoned is whether it is broken because a command was killed among its trials.
	Abandoned bool
	// HolderSilent is whether the lock is held by a command that does not answer.
	HolderSilent bool
}

// Backend looks at the slot for a gateway that is attached. It is Serving only if
// requests may go to it now. The run that is trusted already is not asked for
// its health, which a busy engine is slow to give.
func (s *Switcher) Backend(ctx context.Context, trusted string) (Backend, error) {
	// Unlike Status, it passes over a silent holder, which would stop the gateway of every slot.
	var holder *Holder
	now, held := currentHolder(ctx, s.daemonID)
	if held && now.Slot == s.Slot {
		holder = &now
	}
	slot, err := s.readSlot(ctx)
	if err != nil {
		return Backend{}, err
	}
	current, _ := slot.current()
	record, _ := s.State.Gate(current.ID)
	parking, _ := s.State.Parking(current.ID, current.Started)
	target := current.target()
	b := Backend{
		ID: current.ID, Run: current.ID + current.Started.String() + parking.Time.String(),
		APIKey: target.APIKey, Models: target.Models, Context: target.Context, Checks: record.Report.Checks,
		Identity: current.identity, HolderSilent: held && now.Silent(),
	}
	if b.Run == trusted && current.Running && !current.Restarting && record.Report.OK && !current.isAsleep(ctx) {
		b.Status = s.statusOfAnswering(current.server)
		b.Switch, b.Parked = holder, s.describeParked(slot)
	} else {
		b.Status = s.statusIn(ctx, slot, holder)
	}
	if slot.trial != nil && b.Container == slot.trial.Name {
		record, _ = s.State.Gate(slot.trial.ID)
		b.Checks = record.Report.Checks
	}
	if b.Next == s.Slot.Command("recover") || b.State == Failed && b.Container != "" && !current.Running {
		last, _ := s.State.Newest(s.Slot)
		b.Broken = last.Outcome != state.Kept
		b.Abandoned = last.Experiment && slot.trial != nil
	}
	// A gateway that started in mid-switch has missed the hold.
	if holder != nil && (holder.Step != phasePrepare || b.State != Serving) {
		b.State = Starting
	}
	return b, nil
}

// Pool returns the running engine's KV cache in tokens, as it logged it, or 0.
func (s *Switcher) Pool(ctx context.Context) int {
	c, err := s.running(ctx)
	if err != nil {
		return 0
	}
	tokens, _ := s.pool(ctx, c)
	return tokens
}
