// Package switcher replaces what runs in a slot as one transaction, and
// recovers one that was cut off.
//
// Docker holds the truth. The new container is created under a trial name, with
// labels that say what it replaces and how to put that back; giving it its real
// name is the commit. A container that still has its trial name is therefore an
// unfinished switch, whoever looks and whatever became of their state folder.
package switcher

import (
	"context"
	"time"

	"club/internal/docker"
	"club/internal/launch"
	"club/internal/progress"
	"club/internal/switcher/state"
	"club/internal/topology"
)

// The limits of a switch, unless the user sets others.
const (
	DefaultReadyTimeout = 20 * time.Minute
	DefaultDrainTimeout = 2 * time.Minute
)

// Switcher acts on one slot.
type Switcher struct {
	Docker *docker.Client
	Slot   launch.Slot
	State  state.Store
	// Planner is needed only to switch.
	Planner *launch.Planner
	// Probe reads the cards as they are now. It is nil when the rig comes from
	// a file, which cannot tell what memory is free.
	Probe        func(context.Context) (topology.Rig, error)
	Report       progress.Sink
	ReadyTimeout time.Duration
	// Confirm asks the user a question. It is nil where there is nobody to ask.
	Confirm func(ctx context.Context, question string) bool
	// daemonID is known once a front is attached.
	daemonID  string
	lastAsked imageAnswer
}

// Options adjust one switch.
type Options struct {
	NoVerify, KeepFailed bool
	// Adopt replaces another tool's container that is in the way.
	Adopt bool
	// Restart replaces the container even if nothing has changed.
	Restart bool
	// Drain is how long running requests get to finish.
	Drain time.Duration
}

// saved warns of a record that could not be written. No switch fails over that.
func (s *Switcher) saved(what string, err error) {
	if err != nil {
		s.Report.Warn("could not save %s: %v", what, err)
	}
}

// poll calls done until it reports true or ctx ends. It looks often at first
// and ever less so, which keeps the delay it adds to a hundredth of the wait.
func poll(ctx context.Context, done func() bool) error {
	const shortest, longest = 5 * time.Millisecond, 500 * time.Millisecond
	for start := time.Now(); !done(); {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(min(max(time.Since(start)/100, shortest), longest)):
		}
	}
	return nil
}
