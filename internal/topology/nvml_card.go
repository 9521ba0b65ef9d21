package topology

import (
	"fmt"
	"math/bits"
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
	return q.answered(code, g) && (mode == nvml.GPU_VIRTUALIZATION_MODE_PASSTHROUGH || mode == nvml.GPU_VIRTUALIZATION_MODE_VGPU)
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
