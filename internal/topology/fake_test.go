package topology

import (
	"errors"
	"fmt"
	"slices"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

// fakeDriver stands behind go-nvml's interface. A call that it does not
// implement panics, as a missing symbol would kill the process.
type fakeDriver struct {
	nvml.Interface
	cards []*fakeCard
	// lacks lists the symbols that this driver is too old for.
	lacks     []string
	initError nvml.Return
}

type fakeCard struct {
	nvml.Device
	driver *fakeDriver
	index  int
	// links holds the far end of each active link: a card's index, or toSwitch.
	links     []int
	processes []nvml.ProcessInfo
	mode      nvml.GpuVirtualizationMode
	// refuses maps a question to its error; "*" stands for every optional one.
	refuses map[string]nvml.Return
}

const toSwitch = 0x80

func newFakeDriver(count int) *fakeDriver {
	d := &fakeDriver{}
	for index := range count {
		d.cards = append(d.cards, &fakeCard{driver: d, index: index, refuses: map[string]nvml.Return{}})
	}
	return d
}

func (d *fakeDriver) bridge(a, b int) *fakeDriver {
	d.cards[a].links, d.cards[b].links = slices.Repeat([]int{b}, 4), slices.Repeat([]int{a}, 4)
	return d
}

func (d *fakeDriver) nvswitch() *fakeDriver {
	for _, card := range d.cards {
		card.links = slices.Repeat([]int{toSwitch}, 12)
	}
	return d
}

func (d *fakeDriver) refusing(code nvml.Return, questions ...string) *fakeDriver {
	for _, card := range d.cards {
		for _, question := range questions {
			card.refuses[question] = code
		}
	}
	return d
}

func (d *fakeDriver) old() *fakeDriver {
	d.lacks = []string{
		"nvmlDeviceGetMemoryInfo_v2", "nvmlDeviceGetMemoryAffinity", "nvmlDeviceGetNvLinkRemoteDeviceType",
	}
	return d
}

func (d *fakeDriver) Init() nvml.Return                  { return d.initError }
func (d *fakeDriver) Shutdown() nvml.Return              { return nvml.SUCCESS }
func (d *fakeDriver) Extensions() nvml.ExtendedInterface { return d }
func (d *fakeDriver) DeviceGetCount() (int, nvml.Return) { return len(d.cards), nvml.SUCCESS }

func (d *fakeDriver) SystemGetDriverVersion() (string, nvml.Return)  { return "575.57.08", nvml.SUCCESS }
func (d *fakeDriver) SystemGetCudaDriverVersion() (int, nvml.Return) { return 12090, nvml.SUCCESS }

func (d *fakeDriver) LookupSymbol(symbol string) error {
	if slices.Contains(d.lacks, symbol) {
		return errors.New("undefined symbol")
	}
	return nil
}

func (d *fakeDriver) DeviceGetHandleByIndex(index int) (nvml.Device, nvml.Return) {
	return d.cards[index], d.cards[index].refuses["handle"]
}

func (d *fakeDriver) SystemGetProcessName(pid int) (string, nvml.Return) {
	name, ok := map[int]string{10: "/opt/chrome/chrome --token=a/b", 20: "VLLM::Worker_TP0"}[pid]
	if !ok {
		return "", nvml.ERROR_NOT_FOUND
	}
	return name, nvml.SUCCESS
}

// answer is the code for an optional question, named by its symbol if that is
// one of the newer ones.
func (c *fakeCard) answer(question string) nvml.Return {
	if slices.Contains(c.driver.lacks, question) {
		panic("undefined symbol " + question)
	}
	if code, ok := c.refuses[question]; ok {
		return code
	}
	return c.refuses["*"]
}

func (c *fakeCard) GetUUID() (string, nvml.Return) { return fmt.Sprint("GPU-f", c.index), nvml.SUCCESS }
func (c *fakeCard) GetName() (string, nvml.Return) { return "RTX 3090", c.answer("name") }

func (c *fakeCard) GetCudaComputeCapability() (int, int, nvml.Return) { return 8, 6, c.answer("chip") }
func (c *fakeCard) GetEnforcedPowerLimit() (uint32, nvml.Return)      { return 265_000, c.answer("power") }
func (c *fakeCard) GetCurrPcieLinkWidth() (int, nvml.Return)          { return 8, c.answer("pcie") }
func (c *fakeCard) GetMaxPcieLinkWidth() (int, nvml.Return)           { return 16, c.answer("pcie") }
func (c *fakeCard) GetCurrPcieLinkGeneration() (int, nvml.Return)     { return 1, c.answer("pcie") }
func (c *fakeCard) GetMaxPcieLinkGeneration() (int, nvml.Return)      { return 4, c.answer("pcie") }

func (c *fakeCard) GetPciInfo() (nvml.PciInfo, nvml.Return) { return pciInfo(c.index), c.answer("bus") }
func pciInfo(index int) nvml.PciInfo                        { return nvml.PciInfo{Bus: uint32(0x0a + index)} }

func (c *fakeCard) GetMemoryInfo_v2() (nvml.Memory_v2, nvml.Return) { //nolint:revive // go-nvml's name
	return nvml.Memory_v2{Total: 24 << 30, Reserved: 400 << 20, Used: 1 << 30}, c.answer("nvmlDeviceGetMemoryInfo_v2")
}

func (c *fakeCard) GetMemoryInfo() (nvml.Memory, nvml.Return) {
	return nvml.Memory{Total: 24 << 30, Used: 1<<30 + 400<<20}, c.refuses["memory"]
}

func (c *fakeCard) GetBAR1MemoryInfo() (nvml.BAR1Memory, nvml.Return) {
	return nvml.BAR1Memory{Bar1Total: 256 << 20}, c.answer("bar1")
}

func (c *fakeCard) GetCpuAffinity(int) ([]uint, nvml.Return) { //nolint:revive // go-nvml's name
	return []uint{0b101111 | 1<<63, 0b11}, c.answer("cpus")
}

func (c *fakeCard) GetMemoryAffinity(int, nvml.AffinityScope) ([]uint, nvml.Return) {
	return []uint{0b10}, c.answer("nvmlDeviceGetMemoryAffinity")
}

func (c *fakeCard) GetVirtualizationMode() (nvml.GpuVirtualizationMode, nvml.Return) {
	return c.mode, c.answer("mode")
}

func (c *fakeCard) GetComputeRunningProcesses() ([]nvml.ProcessInfo, nvml.Return) {
	return c.processes, c.answer("processes")
}

// GetGraphicsRunningProcesses lists the first process a second time.
func (c *fakeCard) GetGraphicsRunningProcesses() ([]nvml.ProcessInfo, nvml.Return) {
	return c.processes[:min(1, len(c.processes))], c.answer("processes")
}

func (c *fakeCard) GetNvLinkState(link int) (nvml.EnableState, nvml.Return) {
	switch {
	case link >= 12:
		return nvml.FEATURE_DISABLED, nvml.ERROR_INVALID_ARGUMENT
	case link < len(c.links):
		return nvml.FEATURE_ENABLED, c.answer("link")
	default:
		return nvml.FEATURE_DISABLED, c.answer("link")
	}
}

func (c *fakeCard) GetNvLinkRemotePciInfo(link int) (nvml.PciInfo, nvml.Return) {
	return pciInfo(c.links[link]), c.answer("remote")
}

func (c *fakeCard) GetNvLinkRemoteDeviceType(link int) (nvml.IntNvLinkDeviceType, nvml.Return) {
	code := c.answer("nvmlDeviceGetNvLinkRemoteDeviceType")
	if c.links[link] == toSwitch {
		return nvml.NVLINK_DEVICE_TYPE_SWITCH, code
	}
	return nvml.NVLINK_DEVICE_TYPE_GPU, code
}

func (c *fakeCard) GetTopologyCommonAncestor(other nvml.Device) (nvml.GpuTopologyLevel, nvml.Return) {
	if c.index/2 == other.(*fakeCard).index/2 {
		return nvml.TOPOLOGY_HOSTBRIDGE, c.answer("path")
	}
	return nvml.TOPOLOGY_NODE, c.answer("path")
}

// GetP2PStatus grants peer access over NVLink only, as a stock GeForce driver does.
func (c *fakeCard) GetP2PStatus(other nvml.Device, _ nvml.GpuP2PCapsIndex) (nvml.GpuP2PStatus, nvml.Return) {
	if slices.Contains(c.links, other.(*fakeCard).index) || slices.Contains(c.links, toSwitch) {
		return nvml.P2P_STATUS_OK, c.answer("peer")
	}
	return nvml.P2P_STATUS_CHIPSET_NOT_SUPPORTED, c.answer("peer")
}
