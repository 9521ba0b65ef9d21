package switcher

import (
	"context"
	"errors"
	"time"

	"club/internal/launch"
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
