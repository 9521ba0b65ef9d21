package switcher

import (
	"context"
	"time"

	"club/internal/launch"
	"club/internal/switcher/state"
)

// slowSwitch is how long clients must have gone without a server before parking is worth a word.
const slowSwitch = 20 * time.Second

// suggestParking tells of parking once, after a slow switch to a variant that could be parked.
func (t *transaction) suggestParking(ctx context.Context, p *plan, now slotContents) {
	away := t.entry.Took(phaseStop) + t.entry.Took(phaseBoot) + t.entry.Took(phaseGate)
	if t.entry.From == "" || t.entry.From == t.entry.Variant || away < slowSwitch || p.wanted != "" {
		return
	}
	if _, told := t.State.Last(t.Slot, func(e state.Switch) bool { return e.ToldOfParking }); told {
		return
	}
	c, _ := now.current()
	if !t.observeParking(ctx, now, launch.ParkOn, p.launch.Rig).couldPark(c, p.launch) {
		return
	}
	t.entry.ToldOfParking = true
	t.report.Note("that switch took %s. With --park, or PARK=on in .env, a variant waits in host memory "+
		"and comes back in seconds; see docs/parking.md", away.Round(time.Second))
}

// couldPark reports whether a launch's container could be parked, had it been started with --park.
func (f parkingFacts) couldPark(c resident, l *launch.Launch) bool {
	c.identity.Sleeps = launch.CannotSleep(l.Variant) == nil
	_, err := f.choose(c, room{host: hostBudget(f.available) - hostMemoryToBoot(l, 0)}, nil)
	return err == nil
}
