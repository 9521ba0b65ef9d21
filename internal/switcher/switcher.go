// Package switcher replaces what runs in a slot as one transaction, and
// recovers one that was cut off.
//
// Every command goes the same way: it observes (slot.go, facts.go), decides on
// a list of steps in a pure function (decide.go), and runs them (steps*.go).
// Each step names the steps that undo it, which gives rollback and recovery.
//
// Docker holds the truth. The new container is created under a trial name, with
// labels that say what it replaces and how to put that back; giving it its real
// name is the commit. A container that still has its trial name is therefore an
// unfinished switch, whoever looks and whatever became of their state folder.
// A switch to a parked variant makes a trial too, as its journal and in case the
// variant does not resume. Its commit is to give the parked container that name.
package switcher

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"club/internal/docker"
	"club/internal/launch"
	"club/internal/progress"
	"club/internal/remedy"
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
	Docker Docker
	Slot   launch.Slot
	State  state.Store
	// Planner is needed only to switch and to suspend.
	Planner *launch.Planner
	// Probe reads the cards as they are now. It is nil when the rig comes from
	// a file, which cannot tell what memory is free.
	Probe        func(context.Context) (topology.Rig, error)
	Report       progress.Sink
	ReadyTimeout time.Duration
	// Confirm asks the user a question. It is nil where there is nobody to ask.
	Confirm func(ctx context.Context, question string) bool

	// daemonID is known once a gateway is attached.
	daemonID string
}

// Options adjust one switch.
type Options struct {
	NoVerify, KeepFailed bool
	// Adopt replaces another tool's container that is in the way.
	Adopt bool
	// Restart replaces the container even if nothing has changed.
	Restart bool
	// RetryParking forgets which ways of parking have failed.
	RetryParking bool
	// Drain is how long running requests get to finish.
	Drain time.Duration

	// experiment marks a lab's trial, which is never committed.
	experiment bool
}

// Docker is all that a switcher asks of Docker.
type Docker interface {
	launch.Docker
	launch.Puller
	containerFinder
	Info(ctx context.Context) (docker.Info, error)
	Answers(ctx context.Context) bool
	PIDs(ctx context.Context, id string) ([]int, error)
	Logs(ctx context.Context, of docker.Container, options docker.LogOptions) (io.ReadCloser, error)
	Exec(ctx context.Context, id string, command ...string) ([]byte, error)
	AwaitExit(ctx context.Context, id string) error
	Memory(ctx context.Context, id string) (docker.Memory, error)

	// Only steps call these.
	Create(ctx context.Context, spec docker.Spec, name string, labels map[string]string) (string, error)
	Start(ctx context.Context, id string) error
	Stop(ctx context.Context, id string) error
	Abort(ctx context.Context, id string) error
	Rename(ctx context.Context, id, name string) error
	SetRestart(ctx context.Context, id, policy string) error
	Remove(ctx context.Context, id string) error
	RemoveNetwork(ctx context.Context, project string) error
	Pause(ctx context.Context, id string) error
	Unpause(ctx context.Context, id string) error
	LeaveNetworks(ctx context.Context, of docker.Container) error
	JoinNetworks(ctx context.Context, of docker.Container, spec docker.Spec) error
	CopyProgram(ctx context.Context, id, path string, program []byte) error
}

// containerFinder is all that reading a slot takes.
type containerFinder interface {
	List(ctx context.Context) ([]docker.Listing, error)
	Inspect(ctx context.Context, id string) (docker.Container, error)
}

// errUnsaved is wrapped when a record that a switch needs cannot be written.
var errUnsaved = errors.New("could not save")

func (s *Switcher) unsaved(what string, err error) error {
	if err == nil {
		return nil
	}
	return remedy.Attach(fmt.Errorf("%w %s: %w", errUnsaved, what, err),
		"make sure that %s can be written, and that its disk has room", s.State.Dir)
}

// warnUnsaved warns of a record that could not be written, and that a switch can do without.
func (s *Switcher) warnUnsaved(what string, err error) {
	if err != nil {
		s.Report.Warn("could not save %s: %v", what, err)
	}
}
