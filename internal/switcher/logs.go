package switcher

import (
	"context"
	"errors"
	"os"

	"club/internal/docker"
	"club/internal/host"
	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/switcher/state"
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
	err = errNotRunning
	if _, kept := lastFailure(s.State, s.Slot); kept {
		return server{}, remedy.Attach(err, "see the last failed boot with: %s", s.Slot.Command("logs", "--failed"))
	}
	return server{}, remedy.Attach(err, "start one with: %s", s.Slot.Command("up"))
}

func lastFailure(store state.Store, slot launch.Slot) (state.Switch, bool) {
	return store.Last(slot, func(e state.Switch) bool { return e.Log != "" })
}

// FailedLog visits the log of a slot's last failed boot: all of it, or its
// last lines if tail is above 0.
func FailedLog(store state.Store, slot launch.Slot, tail int, visit func(line string)) error {
	entry, found := lastFailure(store, slot)
	log, err := os.Open(entry.Log)
	if !found || errors.Is(err, os.ErrNotExist) {
		return remedy.Attach(errors.New("no log of a failed boot is kept"), "see past switches with: club history")
	} else if err != nil {
		return err
	}
	defer log.Close()
	if tail <= 0 {
		return host.EachLine(log, visit)
	}
	var last []string
	err = host.EachLine(log, func(line string) { last = append(last[max(0, len(last)+1-tail):], line) })
	for _, line := range last {
		visit(line)
	}
	return err
}
