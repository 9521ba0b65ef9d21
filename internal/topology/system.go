package topology

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"club/internal/host"
)

// wslDriverDir is where Windows places its NVIDIA driver's libraries.
const wslDriverDir = "usr/lib/wsl/lib"

// system is what the kernel tells without the NVIDIA driver's help.
type system struct {
	pciCards    []pciCard
	deviceNodes bool
	container   bool
	hypervisor  bool
	wsl2        bool
	wslCards    bool

	memory, availableMemory Bytes
}

func observeSystem(root fs.FS) system {
	paravirtualGPU, kernel := exists(root, "dev/dxg"), host.Field(root, "proc/sys/kernel/osrelease", "")
	return system{
		pciCards:    pciCards(root),
		deviceNodes: exists(root, "dev/nvidia[0-9]*"),
		container:   inContainer(root),
		hypervisor:  slices.Contains(strings.Fields(host.Field(root, "proc/cpuinfo", "flags")), "hypervisor"),
		wsl2:        paravirtualGPU || strings.Contains(kernel, "microsoft-standard"),
		// /dev/dxg is there for AMD and Intel graphics too.
		wslCards: paravirtualGPU && (exists(root, wslDriverDir+"/libnvidia-ml.so*") ||
			exists(root, "usr/lib/wsl/drivers/*/libnvidia-ml.so*")),
		memory:          Bytes(host.MemInfo(root, "MemTotal")),
		availableMemory: Bytes(host.MemInfo(root, "MemAvailable")),
	}
}

// hasCards reports whether the driver owes an answer. A container sees the
// host's whole PCI bus, so there only device nodes count.
func (s system) hasCards() bool {
	return s.deviceNodes || s.wslCards ||
		!s.container && slices.ContainsFunc(s.pciCards, func(c pciCard) bool { return !c.passedThrough() })
}

// complete adds the host's facts to the driver's.
func (s system) complete(rig Rig) Rig {
	rig.Format = Format
	rig.VM, rig.WSL2 = new(rig.InVM() || s.hypervisor || s.wsl2), new(s.wsl2)
	for i := range rig.Cards {
		if card := &rig.Cards[i]; card.UnifiedMemory {
			card.Memory, card.Used = s.memory, s.memory-s.availableMemory
		}
	}
	rig.Notes = append(rig.Notes, s.unlistedCards(rig.Cards)...)
	return rig
}

// unlistedCards accounts for each card on the bus that the driver did not list.
func (s system) unlistedCards(listed []Card) []string {
	if slices.ContainsFunc(listed, func(c Card) bool { return c.BusID == "" }) {
		return nil
	}
	var notes []string
	for _, card := range s.pciCards {
		var why string
		switch {
		case slices.ContainsFunc(listed, func(c Card) bool { return c.BusID == card.busID }):
			continue
		case card.passedThrough():
			why = "is set aside for a virtual machine (" + card.driver + ")"
		case s.container && len(listed) > 0:
			continue // The container was given some cards on purpose.
		case s.container:
			why = "is not passed into this container"
		default:
			why = "is not listed by the driver: " + seeDriverLogs
		}
		notes = append(notes, fmt.Sprintf("the NVIDIA card at %s %s", card.busID, why))
	}
	return notes
}

func inContainer(root fs.FS) bool {
	// systemd calls WSL2 a container, though it has a kernel of its own.
	manager := host.Field(root, "run/systemd/container", "")
	return manager != "" && manager != "wsl" || exists(root, ".dockerenv") || exists(root, "run/.containerenv") ||
		exists(root, "run/secrets/kubernetes.io")
}

func exists(root fs.FS, pattern string) bool {
	matches, _ := fs.Glob(root, pattern)
	return len(matches) > 0
}

const (
	nvidiaVendor = "10DE"
	// displayClass covers VGA and 3D controllers. It leaves out NVIDIA's audio
	// functions, NVSwitches and old mainboard chips.
	displayClass = 0x03
)

// pciCard is an NVIDIA GPU on the PCI bus, whatever driver has it.
type pciCard struct {
	busID  string
	driver string
}

func (c pciCard) passedThrough() bool { return c.driver == "vfio-pci" || c.driver == "pci-stub" }

// pciCards reads only uevent files, which the kernel serves without waking a card.
func pciCards(root fs.FS) []pciCard {
	const devices = "sys/bus/pci/devices"
	entries, _ := fs.ReadDir(root, devices)
	var cards []pciCard
	for _, entry := range entries {
		uevent := path.Join(devices, entry.Name(), "uevent")
		if !strings.HasPrefix(host.Field(root, uevent, "PCI_ID"), nvidiaVendor+":") {
			continue
		}
		if class, _ := strconv.ParseUint(host.Field(root, uevent, "PCI_CLASS"), 16, 32); class>>16 == displayClass {
			cards = append(cards, pciCard{busID: entry.Name(), driver: host.Field(root, uevent, "DRIVER")})
		}
	}
	return cards
}
