package topology

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

func (q *query) readMemory(g *gpu) {
	if q.has("nvmlDeviceGetMemoryInfo_v2") {
		if memory, code := g.device.GetMemoryInfo_v2(); q.answered(code, *g) {
			g.Memory, g.Used, g.Reserved = Bytes(memory.Total), Bytes(memory.Used), Bytes(memory.Reserved)
			return
		}
	}
	// The older call counts the driver's reserve as used.
	switch memory, code := g.device.GetMemoryInfo(); code {
	case nvml.ERROR_NOT_SUPPORTED:
		g.UnifiedMemory = true
	case nvml.ERROR_NO_PERMISSION:
		// A card split by MIG tells only root.
	default:
		if q.require(code, "read the memory of card %d", g.Index) {
			g.Memory, g.Used = Bytes(memory.Total), Bytes(memory.Used)
		}
	}
}

// holders lists the processes on a card, largest first.
func (q *query) holders(g gpu) []Holder {
	var holders []Holder
	for _, list := range []func() ([]nvml.ProcessInfo, nvml.Return){
		g.device.GetComputeRunningProcesses,
		g.device.GetGraphicsRunningProcesses,
	} {
		processes, code := list()
		if !q.answered(code, g) {
			continue
		}
		for _, process := range processes {
			// A process that computes and draws is in both lists.
			if !slices.ContainsFunc(holders, func(h Holder) bool { return h.PID == int(process.Pid) }) {
				holders = append(holders, q.holder(process))
			}
		}
	}
	slices.SortFunc(holders, func(a, b Holder) int { return cmp.Or(cmp.Compare(b.Memory, a.Memory), a.PID-b.PID) })
	return holders
}

func (q *query) holder(process nvml.ProcessInfo) Holder {
	const notAvailable = math.MaxUint64
	holder := Holder{PID: int(process.Pid)}
	if process.UsedGpuMemory != notAvailable {
		holder.Memory = Bytes(process.UsedGpuMemory)
	}
	if name, code := q.lib.SystemGetProcessName(holder.PID); code == nvml.SUCCESS && name != "" {
		// Some programs put their arguments, which may be secret, in their name.
		program, _, _ := strings.Cut(name, " -")
		holder.Name = path.Base(program)
	}
	return holder
}
