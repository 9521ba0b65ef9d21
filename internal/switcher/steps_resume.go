package switcher

import (
	"context"
	"fmt"

	"club/internal/docker"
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
	op.report.Step("Resuming %s", s.title())
	if _, err := op.thaw(ctx, s.ID); err != nil {
		return err
	}
	record, _ := op.State.Parking(s.ID, s.Started)
	return op.wake(ctx, s.server, record)
}

// thaw puts a container back on its networks and lets it run, however far parking came. It returns
// what the container was made from.
func (op *operation) thaw(ctx context.Context, id string) (spec docker.Spec, _ error) {
	err := op.retry(ctx, func() error {
		ctx := context.WithoutCancel(ctx)
		c, err := op.inspect(ctx, id)
		if err != nil {
			return err
		}
		spec, err = launch.SpecOf(ctx, c.Labels[fileLabel])
		if err != nil {
			return fmt.Errorf("read what the container was made from: %w", err)
		}
		if err := op.Docker.JoinNetworks(ctx, c.Container, spec); err != nil || !c.Paused {
			return err
		}
		return op.Docker.Unpause(ctx, id)
	})
	return spec, err
}

// wake brings the engine of a thawed container back onto its cards, and proves it.
func (op *operation) wake(ctx context.Context, c server, record state.Parking) error {
	err := op.move(ctx, c, record.HostBytes, record.Way.Return)
	if err == nil {
		err = op.proveReturn(ctx, c, record)
	}
	if err != nil {
		op.report(progress.Failed{})
		op.distrust(ctx, record, err)
		return err
	}
	record.Away = false
	if op.State.SaveParking(c.ID, record) != nil {
		op.State.ForgetParking(c.ID) // or it would count as parked
	}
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
	record, spoilt := op.resumable(c)
	if spoilt == nil {
		op.report.Step("Resuming %s", c.title())
	}
	if spoilt == nil && c.Parked { // Short of memory or not, trying is the best that is left.
		_, _ = op.awaitVRAM(ctx, c.identity, c.leftOnCards(record.Way), releaseTimeout)
	}
	spec, err := op.thaw(ctx, c.ID)
	if err != nil {
		return err
	}
	if err := op.retry(ctx, func() error { return op.Docker.SetRestart(ctx, c.ID, spec.Restart) }); err != nil {
		return err
	}
	if spoilt == nil {
		spoilt = op.wake(ctx, c, record)
	}
	if spoilt == nil || ctx.Err() != nil {
		return spoilt
	}

	if c.Running || c.Parked {
		op.report.Warn("%s is not resumed, and starts afresh: %v", c.title(), spoilt)
	}
	if err := (abort{c}).run(ctx, op); err != nil {
		return err
	}
	c.Running = false
	return op.revive(ctx, c)
}
