package switcher

import (
	"context"
	"errors"
	"fmt"
	"time"

	"club/internal/launch"
	"club/internal/progress"
	"club/internal/switcher/state"
)

// resume brings a parked variant back, and proves it.
type resume struct{ server }

func (s resume) undo() []step { return []step{abort(s), remove(s)} }

func (s resume) String() string {
	return "resume " + s.title() + ", and check that it gives the reply that it gave before"
}

func (s resume) run(ctx context.Context, op *operation) error {
	record, _ := op.State.Parking(s.ID, s.Started)
	err := op.resume(ctx, s.server, record)
	if err != nil {
		op.distrust(ctx, record, err)
	}
	return err
}

func (op *operation) resume(ctx context.Context, c server, record state.Parking) error {
	op.report.Step("Resuming %s", c.title())
	err := op.thaw(ctx, c.ID)
	if err == nil {
		err = op.move(ctx, c, record.HostBytes, record.Way.Return)
	}
	if err == nil {
		err = op.proveReturn(ctx, c, record)
	}
	if err != nil {
		op.report(progress.Failed{})
		return err
	}
	record.Away = false
	if op.State.SaveParking(c.ID, record) != nil {
		op.State.ForgetParking(c.ID) // or it would count as parked
	}
	return nil
}

// thaw gives a container back all that parking took from it in Docker, however far that came.
func (op *operation) thaw(ctx context.Context, id string) error {
	return op.retry(ctx, func() error {
		ctx := context.WithoutCancel(ctx)
		c, err := op.inspect(ctx, id)
		if err != nil {
			return err
		}
		spec, err := launch.SpecOf(ctx, c.Labels[fileLabel])
		if err != nil {
			return fmt.Errorf("read what the container was made from: %w", err)
		}
		if err := op.Docker.JoinNetworks(ctx, c.Container, spec); err != nil {
			return err
		}
		if err := op.Docker.SetRestart(ctx, id, spec.Restart); err != nil || !c.Paused {
			return err
		}
		return op.Docker.Unpause(ctx, id)
	})
}

// proveReturn holds an engine to the reply that it gave before it was parked. Another reply may
// only be a close call that went the other way, so the gate then decides.
func (op *operation) proveReturn(ctx context.Context, c server, record state.Parking) error {
	var doubt error
	err := op.whileAlive(ctx, c, func(ctx context.Context) error {
		witness, err := takeWitness(ctx, c, 15*time.Second+3*record.Witness.Took)
		doubt = record.Witness.Doubt(witness)
		return err
	})
	if err != nil || doubt == nil {
		return err
	}
	op.report.Warn("%s may have come back wrong: %v", c.title(), doubt)
	op.report.Step("Running the gate")
	// A failure is the return's and not the variant's, so it is not recorded.
	if err := op.runGate(ctx, c); err != nil {
		return err
	}
	op.recordGate(c, op.gateReport)
	return nil
}

// wasParked reports whether a container is anywhere between serving and parked, or has died there.
func (op *operation) wasParked(c server) bool {
	record, _ := op.State.Parking(c.ID, c.Started)
	offItsNetworks := len(c.Networks) == 0 && c.identity.Variant.Compose["network_mode"] == nil
	return c.Labels[fileLabel] != "" && (record.Away || c.hasParkedName() || c.Paused || offItsNetworks)
}

// unpark brings a resident back that was parked: as it was if it can, or else by starting it again.
func (op *operation) unpark(ctx context.Context, c server) error {
	err := op.resumeResident(ctx, c)
	if err == nil || ctx.Err() != nil {
		return err
	}
	if c.Running || c.Parked {
		op.report.Warn("%s is not resumed, and starts afresh: %v", c.title(), err)
	}
	if err := (abort{c}).run(ctx, op); err != nil {
		return err
	}
	if err := op.thaw(ctx, c.ID); err != nil {
		return err
	}
	c.Running = false
	return op.revive(ctx, c)
}

func (op *operation) resumeResident(ctx context.Context, c server) error {
	record, recorded := op.State.Parking(c.ID, c.Started)
	switch {
	case !c.Running && !c.Parked:
		return errors.New("its container has stopped")
	case !recorded:
		return errNoRecord
	case !c.hasParkedName(): // A rollback puts back what served, whatever its files are now.
		if changed := c.changedFile(); changed != "" {
			return fmt.Errorf("%s has changed", changed)
		}
	}
	var short error
	if c.Parked { // else it may still have its memory
		_, short = op.awaitVRAM(ctx, c.identity, c.leftOnCards(record.Way), releaseTimeout)
	}
	err := op.resume(ctx, c, record)
	if err != nil && short == nil { // on a full card, the way is not to blame
		op.distrust(ctx, record, err)
	}
	return err
}
