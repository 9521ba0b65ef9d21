package switcher

import (
	"context"
	"errors"
	"fmt"
	"time"

	"club/internal/docker"
	"club/internal/progress"
)

// settle undoes whatever was not committed: the incumbents stand as they did
// before, proven to answer, and nothing else is left. It can be cut off and run
// again at any point.
func (s *Switcher) settle(ctx context.Context, sc scene) error {
	for _, c := range sc.debris() {
		if err := s.persist(ctx, func() error { return s.Docker.Abort(ctx, c.ID) }); err != nil {
			return err
		}
	}
	for _, c := range sc.incumbents {
		if err := s.restore(ctx, c); err != nil {
			return fmt.Errorf("%s does not come back: %w", c.title(), err)
		}
	}
	if err := s.discard(ctx, sc.debris()); err != nil {
		return err
	}
	if len(sc.incumbents) > 0 && !isStranger(sc.incumbents[0].Listing) {
		return nil
	}
	return s.persist(ctx, func() error { return s.Docker.RemoveNetwork(ctx, s.Slot.Project()) })
}

func (s *Switcher) restore(ctx context.Context, c incumbent) error {
	err := s.persist(ctx, func() (err error) {
		if c.server, err = s.inspect(ctx, c.before.ID); err != nil || c.Name == c.before.Name {
			return err
		}
		return s.Docker.Rename(ctx, c.ID, c.before.Name)
	})
	if err != nil {
		return err
	}
	if c.before.Running {
		wasRunning := c.Running
		// A stop that a dead switch had asked for may only now take effect.
		if err = s.revive(ctx, c.server); errors.Is(err, errExited) && wasRunning {
			c.Running = false
			err = s.revive(ctx, c.server)
		}
	}
	if err != nil || c.Restart == c.before.Restart {
		return err
	}
	return s.persist(ctx, func() error { return s.Docker.SetRestart(ctx, c.ID, c.before.Restart) })
}

// revive starts a container unless it runs, and proves that it answers.
func (s *Switcher) revive(ctx context.Context, c server) error {
	if c.Running {
		s.Report.Step("Checking that %s answers", c.title())
	} else {
		s.Report(progress.Step{Title: "Bringing " + c.title() + " back", Estimate: s.estimate(c.title(), phaseBoot)})
		// Short of memory or not, starting it is the best that is left.
		_, _ = s.awaitVRAM(ctx, c.identity, releasePatience)
	}
	id := c.ID
	if err := s.persist(ctx, func() (err error) { c, err = s.start(ctx, id); return err }); err != nil {
		return err
	}
	if c.url() == "" {
		s.Report.Warn("%s runs again, but publishes no port at which to check it", c.Name)
		return nil
	}
	// One that has answered since it started is not booting, and gets no wait.
	if record, _ := s.State.Gate(c.ID); !record.Proven.Equal(c.Started) {
		if err := s.awaitReady(ctx, c); err != nil {
			return err
		}
	}
	return s.prove(ctx, c)
}

// discard removes containers for good.
func (s *Switcher) discard(ctx context.Context, containers []server) error {
	for _, c := range containers {
		if err := s.persist(ctx, func() error { return s.Docker.Remove(ctx, c.ID) }); err != nil {
			return err
		}
		s.State.ForgetGate(c.ID)
	}
	return nil
}

// persist repeats a call that cleans up, waiting out a restart of Docker.
func (s *Switcher) persist(ctx context.Context, call func() error) error {
	const attempts, dockerPatience = 3, 30 * time.Second
	err := call()
	for attempt := 1; err != nil && attempt < attempts && !docker.IsNotFound(err) && ctx.Err() == nil; attempt++ {
		waiting, cancel := context.WithTimeout(ctx, dockerPatience)
		away := poll(waiting, func() bool { return s.Docker.Answers(waiting) })
		cancel()
		if away != nil {
			break
		}
		err = call()
	}
	return err
}

func ignoreGone(err error) error {
	if docker.IsNotFound(err) {
		return nil
	}
	return err
}
