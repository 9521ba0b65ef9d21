package switcher

import (
	"context"
	"fmt"
	"os"
	"time"

	"club/internal/docker"
	"club/internal/host"
	"club/internal/switcher/park"
	"club/internal/switcher/state"
	"club/internal/topology"
)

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
	record, err := s.prepare(ctx, op)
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
	if s.way.Uses(park.Sleep) && !record.Slept {
		op.noteFirstSleep(toTheEnd, s.ID, record)
	}
	return nil
}

// noteFirstSleep measures what could only be bounded before. Older Dockers take a second for that.
func (op *operation) noteFirstSleep(ctx context.Context, id string, record state.Parking) {
	record.Slept = true
	if memory, err := op.Docker.Memory(ctx, id); err == nil {
		record.HostBytes = topology.Bytes(memory.Held)
	}
	op.warnUnsaved("the size of what is parked", op.State.SaveParking(id, record))
}

// prepare stores all that a return needs, and changes nothing about the engine.
func (s parkResident) prepare(ctx context.Context, op *operation) (state.Parking, error) {
	// The drain may have taken minutes, and evictions may have freed less than they were known for.
	if available := topology.Bytes(host.AvailableMemory(os.DirFS("/"), s.PID)); hostBudget(available) < s.takes.host {
		return state.Parking{}, fmt.Errorf("only %s of the host's memory is available now", available)
	}
	witness, err := op.recordWitness(ctx, s.server)
	if err != nil {
		return state.Parking{}, err
	}
	earlier, _ := op.State.Parking(s.ID, s.Started)
	if s.way != park.Pause && earlier.Way == "" {
		if err := op.installHelper(ctx, s.ID); err != nil {
			return state.Parking{}, err
		}
	}
	record := state.Parking{
		Time: time.Now(), Started: s.Started, Way: s.way, Setup: s.setup, Away: true, Witness: witness,
		HostBytes: s.has + s.takes.host, Slept: earlier.Slept,
	}
	return record, op.State.SaveParking(s.ID, record)
}

// setAside keeps a resident parked that was so already, for being idle.
type setAside struct {
	resident
	name string
}

func (s setAside) String() string { return "set " + s.title() + " aside, parked as it is" }
func (s setAside) undo() []step   { return []step{restore{s.resident}} }

func (s setAside) run(ctx context.Context, op *operation) error {
	return op.Docker.Rename(context.WithoutCancel(ctx), s.ID, s.name)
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
