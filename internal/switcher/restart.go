package switcher

import (
	"context"

	"club/internal/progress"
)

// Suspend stops the slot's variant and keeps its container, for Recover to
// start again without a gate.
func (s *Switcher) Suspend(ctx context.Context) error {
	return s.onCurrent(ctx, "suspend", func(s *Switcher, lock *lock, c incumbent) error {
		s.awaitIdle(ctx, lock, c.server, DefaultDrainTimeout)
		s.Report.Step("Stopping %s, which is idle", c.title())
		return s.Docker.Stop(ctx, c.ID)
	})
}

// Restart stops an engine that is frozen, keeps its log, and starts it again.
func (s *Switcher) Restart(ctx context.Context) error {
	return s.onCurrent(ctx, "restart", func(s *Switcher, _ *lock, c incumbent) error {
		if log := s.keepLog(ctx, c.server); log != "" {
			s.Report.Note("its log is kept in %s", log)
		}
		s.Report.Step("Stopping %s, which is frozen", c.title())
		if err := s.Docker.Abort(context.WithoutCancel(ctx), c.ID); err != nil {
			return err
		}
		// Once stopped it is brought back, even if the front is shutting down.
		return s.restore(context.WithoutCancel(ctx), c)
	})
}

func (s *Switcher) onCurrent(ctx context.Context, command string, act func(*Switcher, *lock, incumbent) error) error {
	sc, lock, err := s.observeLocked(ctx, command)
	if err != nil {
		return err
	}
	defer lock.release()
	current, _ := sc.current()
	if !current.Running || sc.trial != nil {
		return errNotRunning
	}
	if err = act(s.reportingTo(lock), lock, current); err != nil {
		s.Report(progress.Failed{})
	}
	return err
}
