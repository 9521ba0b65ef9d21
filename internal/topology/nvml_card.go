package topology

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

// The sizes of the affinity masks asked for.
const (
	maxCPUs      = 1024
	maxNUMANodes = 64
)

func (q *query) gpu(index int, device nvml.Device) gpu {
	g := gpu{Card: Card{Index: index}, device: device}
	var code nvml.Return
	g.UUID, code = device.GetUUID()
	q.require(code, "read the UUID of card %d", index)
	if name, code := device.GetName(); q.answered(code, g) {
		g.Name = name
	}
	if major, minor, code := device.GetCudaComputeCapability(); q.answered(code, g) {
		g.ComputeCapability = fmt.Sprintf("%d.%d", major, minor)
	}
	if milliwatts, code := device.GetEnforcedPowerLimit(); q.answered(code, g) {
		g.PowerLimitWatts = int((milliwatts + 500) / 1000)
	}
	q.readMemory(&g)
	q.readBus(&g)
	q.readAffinity(&g)
	g.Holders = q.holders(g)
	return g
}

func (q *query) readBus(g *gpu) {
	if pci, code := g.device.GetPciInfo(); q.answered(code, *g) {
		g.BusID = busID(pci)
	}
	if bar1, code := g.device.GetBAR1MemoryInfo(); q.answered(code, *g) {
		g.BAR1 = Bytes(bar1.Bar1Total)
	}
	number := func(value int, code nvml.Return) int {
		if !q.answered(code, *g) {
			return 0
		}
		return value
	}
	g.PCIe = PCIe{
		Width:         number(g.device.GetCurrPcieLinkWidth()),
		MaxWidth:      number(g.device.GetMaxPcieLinkWidth()),
		Generation:    number(g.device.GetCurrPcieLinkGeneration()),
		MaxGeneration: number(g.device.GetMaxPcieLinkGeneration()),
	}
}

// busID spells an address as Linux does. A GPU is always function 0.
func busID(pci nvml.PciInfo) string {
	return fmt.Sprintf("%04x:%02x:%02x.0", pci.Domain, pci.Bus, pci.Device)
}

func (q *query) readAffinity(g *gpu) {
	if mask, code := g.device.GetCpuAffinity(maxCPUs); q.answered(code, *g) {
		g.CPUAffinity = ranges(setBits(mask))
	}
	// GetNumaNodeId is something else: the node of the card's own memory, which
	// only a few server chips have.
	if !q.has("nvmlDeviceGetMemoryAffinity") {
		return
	}
	if mask, code := g.device.GetMemoryAffinity(maxNUMANodes, nvml.AFFINITY_SCOPE_NODE); q.answered(code, *g) {
		if nodes := setBits(mask); len(nodes) == 1 {
			g.NUMANode = &nodes[0]
		}
	}
}

func (q *query) virtualized(g gpu) bool {
	mode, code := g.device.GetVirtualizationMode()
	return q.answered(code, g) &&
		(mode == nvml.GPU_VIRTUALIZATION_MODE_PASSTHROUGH || mode == nvml.GPU_VIRTUALIZATION_MODE_VGPU)
}

func setBits(mask []uint) []int {
	var set []int
	for i, word := range mask {
		for ; word != 0; word &= word - 1 {
			set = append(set, i*bits.UintSize+bits.TrailingZeros(word))
		}
	}
	return set
}

// ranges writes ascending numbers as in "0-23,48-71".
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		run := 1
		for run < len(numbers) && numbers[run] == numbers[0]+run {
			run++
		}
		part := strconv.Itoa(numbers[0])
		if run > 1 {
			part += "-" + strconv.Itoa(numbers[run-1])
		}
		parts, numbers = append(parts, part), numbers[run:]
	}
	return strings.Join(parts, ",")
}

func (q *query) readMemory(g *gpu) {
	if q.has("nvmlDeviceGetMemoryInfo_v2") {
		if memory, code := g.device.GetMemoryInfo_v2(); q.answered(code, *g) {
			g.Memory, g.Used, g.Reserved = Bytes(memory.Total), Bytes(memory.Used), Bytes(memory.Reserved)
			return
		}
	}
	// The older call counts the driver's reserve as used.
	memory, code := g.device.GetMemoryInfo()
	switch code {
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
