package switcher

import (
	"cmp"
	"context"
	"errors"
	"time"

	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/verify"
)

// Running is the engine that is up in a slot.
type Running struct {
	verify.Target
	// Launch is nil for a container that club did not make.
	Launch *launch.Identity
	// Started tells when the container last started. It fails once that has stopped.
	Started func(context.Context) (time.Time, error)
}

// Running returns the slot's engine that is up, be it one kept for debugging.
func (s *Switcher) Running(ctx context.Context) (Running, error) {
	c, err := s.running(ctx)
	if err != nil {
		return Running{}, err
	}
	running := Running{Target: c.target()}
	if c.identified {
		running.Launch = &c.identity
	}
	running.Started = func(ctx context.Context) (time.Time, error) {
		now, err := s.Docker.Inspect(ctx, c.ID)
		if err == nil && (!now.Running || now.Restarting) {
			err = errors.New("its container has stopped")
		}
		return now.Started, err
	}
	return running, nil
}

var errNotRunning = errors.New("no variant is running")

// running returns the slot's container that is up, be it one kept for debugging.
func (s *Switcher) running(ctx context.Context) (server, error) {
	slot, err := s.readSlot(ctx)
	if err != nil {
		return server{}, err
	}
	for _, c := range slot.leaving() {
		if c.Running {
			return c, nil
		}
	}
	return server{}, remedy.Attach(errNotRunning,
		"start one with: %s, or name another server with --url", s.Slot.Command("up"))
}

// Identity returns what the running variant was launched with.
func (s *Switcher) Identity(ctx context.Context) (launch.Identity, error) {
	c, err := s.running(ctx)
	if err != nil || !c.identified {
		return launch.Identity{}, remedy.Attach(cmp.Or(err, errNotRunning), "start one with: %s", s.Slot.Command("up"))
	}
	return c.identity, nil
}
