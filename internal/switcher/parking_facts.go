package switcher

import (
	"context"
	"fmt"
	"os"

	"club/internal/docker"
	"club/internal/host"
	"club/internal/launch"
	"club/internal/switcher/state"
	"club/internal/topology"
)

// parkingFacts are what parking and resuming are decided on.
type parkingFacts struct {
	wanted launch.Parking
	// records hold the last parking of the slot's containers, by ID.
	records map[string]state.Parking
	// spoilt says why one must not be resumed, by ID.
	spoilt map[string]error
	// distrusted holds the ways that have failed, by setup.
	distrusted map[string]state.Distrust
	// available is the host memory that can be taken without swapping.
	available topology.Bytes

	// These are about the slot's own container, where that could be parked.
	gate   state.Gate
	rig    topology.Rig
	memory docker.Memory
	// pids may be unknown. All that is in use on its cards then counts as its own.
	pids    []int
	weights topology.Bytes // on each card, or 0 if unknown
}

// setupOf names what a way of parking depends on, beside the way itself.
func setupOf(c server, rig topology.Rig) string {
	return fmt.Sprintf("image %s, driver %q, cards %s", c.ImageID, rig.Driver, c.identity.Cards)
}

// observeParking costs nothing where parking is neither wanted nor in use. The rig may be one
// without cards, if the caller has not needed it.
func (s *Switcher) observeParking(
	ctx context.Context, slot slotContents, wanted launch.Parking, rig topology.Rig,
) parkingFacts {
	f := parkingFacts{
		wanted: wanted, records: map[string]state.Parking{}, spoilt: map[string]error{},
		distrusted: map[string]state.Distrust{},
	}
	if !wanted.Wanted() && len(slot.setAside)+len(slot.inHostMemory()) == 0 {
		return f
	}
	pid := 0
	for _, c := range slot.kept() {
		pid = max(pid, c.PID)
		record, spoilt := s.resumable(c)
		f.records[c.ID], f.spoilt[c.ID], f.distrusted[record.Setup] = record, spoilt, s.State.Distrusted(record.Setup)
	}
	f.available = topology.Bytes(host.AvailableMemory(os.DirFS("/"), pid))

	c, _ := slot.current()
	if !c.identified || !c.Running && !c.Parked {
		return f
	}
	f.gate, _ = s.State.Gate(c.ID)
	f.memory, _ = s.Docker.Memory(ctx, c.ID) // without it, no limit of its own is known
	switch {
	case len(c.identity.Cards) == 0:
	case len(rig.Cards) > 0:
		f.rig = rig
	default:
		f.rig, _ = s.Planner.Rig(ctx) // without its cards, it is not parked
	}
	setup := setupOf(c.server, f.rig)
	f.distrusted[setup] = s.State.Distrusted(setup)
	if len(c.identity.Cards) > 0 && c.engine().Parking.Sleep != nil && !f.records[c.ID].Slept {
		f.weights = s.weightsOnCard(ctx, c.server)
	}
	return f
}

func (s *Switcher) weightsOnCard(ctx context.Context, c server) (size topology.Bytes) {
	ctx, cancel := context.WithTimeout(ctx, bootLogTimeout)
	defer cancel()
	_, _ = s.findInBoot(ctx, c, func(line string) bool { // the estimate does without it
		size = c.engine().Parking.Sleep.Weights(line)
		return size > 0
	})
	return size
}
