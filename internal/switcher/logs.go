package switcher

import (
	"context"
	"errors"

	"club/internal/docker"
	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/state"
)

// Logs visits the log of the slot's newest container.
func (s *Switcher) Logs(ctx context.Context, options docker.LogOptions, visit func(line string)) error {
	c, err := s.newest(ctx)
	if err != nil {
		return err
	}
	return s.eachLogLine(ctx, c, options, visit)
}

// newest returns the container of a switch in progress once it has started,
// else the slot's own.
func (s *Switcher) newest(ctx context.Context) (server, error) {
	sc, err := s.observe(ctx)
	if err != nil {
		return server{}, err
	}
	current, found := sc.current()
	switch {
	case sc.trial != nil && sc.trial.Started.After(current.Started):
		return *sc.trial, nil
	case found:
		return current.server, nil
	}
	err = errors.New("no variant is running")
	if _, kept := LastFailure(s.State, s.Slot); kept {
		return server{}, remedy.Attach(err, "see the last failed boot with: %s", s.Slot.Command("logs", "--failed"))
	}
	return server{}, remedy.Attach(err, "start one with: %s", s.Slot.Command("up"))
}

// LastFailure returns a slot's newest switch that left a log.
func LastFailure(store state.Store, slot launch.Slot) (state.Switch, bool) {
	return store.Last(slot, func(e state.Switch) bool { return e.Log != "" })
}
