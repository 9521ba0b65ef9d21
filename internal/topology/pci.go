package topology

import (
	"io/fs"
	"path"
	"strconv"
	"strings"
)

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
		if !strings.HasPrefix(lineValue(root, uevent, "PCI_ID="), nvidiaVendor+":") {
			continue
		}
		if class, _ := strconv.ParseUint(lineValue(root, uevent, "PCI_CLASS="), 16, 32); class>>16 == displayClass {
			cards = append(cards, pciCard{busID: entry.Name(), driver: lineValue(root, uevent, "DRIVER=")})
		}
	}
	return cards
}
