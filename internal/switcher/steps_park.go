package switcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"club/internal/docker"
	"club/internal/host"
	"club/internal/switcher/park"
	"club/internal/switcher/state"
	"club/internal/topology"
	"club/internal/verify"
)

// witnessTimeout bounds the reply that is recorded before parking.
const witnessTimeout = 30 * time.Second

// parkResident moves a resident into host memory. If that fails, it stops it.
type parkResident struct {
	resident
	way park.Way
	// has is the host memory that it has already, and takes what parking adds.
	has   topology.Bytes
	takes footprint
	setup string
	// betterWays says what rules those out.
	betterWays string
	// name is what it is called while it is parked. An idle one keeps its own, and stays the slot's.
	name string
}

func (s parkResident) undo() []step { return []step{restore{s.resident}} }

func (s parkResident) String() string {
	if s.Parked {
		return "set " + s.title() + " aside, parked as it is"
	}
	line := fmt.Sprintf("park %s %s", s.title(), describeWay(s.way, s.server))
	if s.takes.host > 0 {
		line += fmt.Sprintf("; that takes up to %s more of the host's memory", s.takes.host)
	}
	if s.betterWays != "" {
		line += " (" + s.betterWays + ")"
	}
	return line
}

func (s parkResident) run(ctx context.Context, op *operation) error {
	if s.Parked {
		return op.Docker.Rename(context.WithoutCancel(ctx), s.ID, s.name)
	}
	op.report.Step("Parking %s (%s)", s.title(), s.way)
	err := s.park(ctx, op)
	if err == nil || ctx.Err() != nil {
		return err
	}
	op.report.Warn("%s could not be parked, so it is stopped: %v", s.title(), err)
	if s.name == "" {
		return stop{server: s.server}.run(ctx, op)
	}
	return retire{resident: s.resident}.run(ctx, op)
}

func (s parkResident) park(ctx context.Context, op *operation) error {
	earlier, _ := op.State.Parking(s.ID, s.Started)
	record, err := s.prepare(ctx, op, earlier)
	if err != nil {
		return err
	}
	toTheEnd := context.WithoutCancel(ctx)
	if s.name != "" {
		if err := op.Docker.Rename(toTheEnd, s.ID, s.name); err != nil {
			return err
		}
	}
	if err := op.Docker.SetRestart(toTheEnd, s.ID, docker.NoRestart); err != nil {
		return err
	}
	if err := op.move(ctx, s.server, record.HostBytes, s.way.Leave); err != nil {
		op.distrust(ctx, record, err)
		return err
	}
	// In this order, the engine never sees its address go.
	if err := op.Docker.Pause(toTheEnd, s.ID); err != nil {
		return err
	}
	if err := op.Docker.LeaveNetworks(toTheEnd, s.Container); err != nil {
		return err
	}
	// Only a first sleep's size was a guess, and older Dockers take a second to measure again.
	if record.Slept == earlier.Slept {
		return nil
	}
	if memory, err := op.Docker.Memory(toTheEnd, s.ID); err == nil {
		record.HostBytes = topology.Bytes(memory.Held)
		op.warnUnsaved("the size of what is parked", op.State.SaveParking(s.ID, record))
	}
	return nil
}

// prepare stores all that a return needs, and changes nothing about the engine.
func (s parkResident) prepare(ctx context.Context, op *operation, earlier state.Parking) (state.Parking, error) {
	// The drain may have taken minutes, and evictions may have freed less than they were known for.
	if available := topology.Bytes(host.AvailableMemory(os.DirFS("/"), s.PID)); hostBudget(available) < s.takes.host {
		return state.Parking{}, fmt.Errorf("only %s of the host's memory is available now", available)
	}
	witness, err := takeWitness(ctx, s.server, witnessTimeout)
	if err != nil {
		return state.Parking{}, err
	}
	if s.way != park.Pause && earlier.Way == "" {
		if err := op.installHelper(ctx, s.ID); err != nil {
			return state.Parking{}, err
		}
	}
	record := state.Parking{
		Time: time.Now(), Started: s.Started, Way: s.way, Setup: s.setup, Away: true, Witness: witness,
		HostBytes: s.has + s.takes.host, Slept: earlier.Slept || s.way.Uses(park.Sleep),
	}
	return record, op.State.SaveParking(s.ID, record)
}

func takeWitness(ctx context.Context, c server, limit time.Duration) (verify.Witness, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it gave no reply in %s", limit.Round(time.Second)))
	defer cancel()
	return verify.TakeWitness(ctx, c.target())
}

func (op *operation) installHelper(ctx context.Context, id string) error {
	// This very binary, even after an upgrade has replaced it.
	program, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		return err
	}
	return op.Docker.CopyProgram(ctx, id, park.Program, program)
}

// move has the helper take an engine of some size off its cards, or back onto them.
func (op *operation) move(
	ctx context.Context, c server, size topology.Bytes, direction func(context.Context, park.Runner) error,
) error {
	// Several times what a card in a slow slot needs.
	limit := 30*time.Second + 3*time.Second*time.Duration(size/topology.GiB)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it hung for %s", limit))
	defer cancel()
	return op.whileAlive(ctx, c, func(ctx context.Context) error {
		return direction(ctx, func(ctx context.Context, command ...string) ([]byte, error) {
			return op.Docker.Exec(ctx, c.ID, command...)
		})
	})
}

// distrust keeps a way that has failed from being used again, unless the user or Docker is to blame.
func (op *operation) distrust(ctx context.Context, record state.Parking, cause error) {
	if ctx.Err() != nil || docker.IsDaemonError(cause) || !op.Docker.Answers(ctx) {
		return
	}
	way, how := record.Way, cause.Error()
	if failure, ok := errors.AsType[*park.PartError](cause); ok {
		way, how = failure.Part, failure.Text
	}
	op.warnUnsaved("which way has failed", op.State.AddDistrust(record.Setup, way, how))
	op.report.Note("parking by %s is off for this image on this rig; to try it again, add --retry-parking to a switch", way)
}

// evict removes a parked container.
type evict struct {
	server
	why string
}

func (s evict) String() string { return fmt.Sprintf("remove the parked %s: %s", s.title(), s.why) }
func (evict) undo() []step     { return nil }

func (s evict) run(ctx context.Context, op *operation) error {
	op.report.Step("Removing the parked %s: %s", s.title(), s.why)
	return op.run(ctx, abort{s.server}, remove{s.server})
}
