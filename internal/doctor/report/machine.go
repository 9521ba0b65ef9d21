package report

import (
	"cmp"
	"fmt"
	"io/fs"
	"runtime"
	"strconv"

	"club/internal/docker"
	"club/internal/host"
	"club/internal/topology"
)

const unknown = "unknown"

// Machine is the hardware and software that a report describes. A part that
// cannot be asked has an error, which the report tells of.
type Machine struct {
	System System
	Rig    topology.Rig
	RigErr error
	// RigFromFile is whether the cards were described to club, and not seen by it.
	RigFromFile bool
	Docker      docker.Info
	DockerErr   error
}

func (m Machine) system(w Writer) Section {
	engine := m.Docker.Version
	if m.DockerErr != nil {
		engine = "not available: " + m.DockerErr.Error()
	}
	var guest Markdown
	if m.Rig.InWSL2() {
		guest = "WSL2"
	} else if m.Rig.InVM() {
		guest = "a virtual machine"
	}
	cpu := fmt.Sprintf("%s, %d threads, %s", cmp.Or(m.System.CPU, unknown), m.System.Threads, runtime.GOARCH)
	return Section{"System", facts(
		Row{"CPU", w.productName(cpu)},
		Row{"RAM", size(m.System.Memory)},
		Row{"OS", w.productName(m.System.OS)},
		Row{"Kernel", w.Plain(m.System.Kernel)},
		Row{"Runs in", guest},
		Row{"NVIDIA driver", w.productName(m.Rig.Driver)},
		Row{"CUDA, at most", w.productName(m.Rig.CUDA)},
		Row{"Docker", w.Plain(engine)},
	)}
}

func (m Machine) cards(w Writer) Section {
	var text string
	if m.RigFromFile {
		text = "The cards and their driver were read from a file (`--rig`), not from this machine.\n\n"
	}
	switch {
	case m.RigErr != nil:
		text += string("The cards could not be read: "+w.Plain(m.RigErr.Error())) + "\n"
	case len(m.Rig.Cards) == 0:
		text += "No NVIDIA card was found.\n"
	default:
		text += cardTable(w, m.Rig.Cards)
	}
	if len(m.Rig.Pairs) > 0 {
		text += "\n" + linkTable(w, m.Rig.Pairs)
	}
	for _, note := range m.Rig.Notes {
		text += "\n" + string(w.Plain(note)) + "\n"
	}
	return Section{"Cards", text}
}

func cardTable(w Writer, cards []topology.Card) string {
	var rows []Row
	for _, c := range cards {
		rows = append(rows, Row{
			Markdown(strconv.Itoa(c.Index)), w.productName(cmp.Or(c.Name, unknown)), size(c.Memory),
			figure("x%d", c.PCIe.Width), figure("x%d", c.PCIe.MaxWidth), figure("%d", c.PCIe.MaxGeneration),
			figure("%d W", c.PowerLimitWatts),
		})
	}
	return Table(Row{"Card", "Name", "Memory", "PCIe width", "Widest", "Best generation", "Power limit"}, rows)
}

func linkTable(w Writer, pairs []topology.Pair) string {
	var rows []Row
	for _, p := range pairs {
		peer := Markdown(unknown)
		switch {
		case p.PeerAccess == nil:
		case *p.PeerAccess:
			peer = "granted"
		default:
			peer = "denied"
		}
		cards := Markdown(fmt.Sprintf("%d and %d", p.A, p.B))
		rows = append(rows, Row{cards, Markdown(strconv.Itoa(p.NVLinks)), w.productName(cmp.Or(p.Path, unknown)), peer})
	}
	return Table(Row{"Cards", "NVLinks", "PCIe path", "Peer access"}, rows)
}

func figure(format string, n int) Markdown {
	if n == 0 {
		return unknown
	}
	return Markdown(fmt.Sprintf(format, n))
}

func size(bytes topology.Bytes) Markdown {
	if bytes == 0 {
		return unknown
	}
	return Markdown(bytes.String())
}

// System is the computer that holds the cards. What is unknown is zero.
type System struct {
	OS, Kernel, CPU string
	Threads         int
	Memory          topology.Bytes
}

// ReadSystem reads a Linux system from its root folder.
func ReadSystem(root fs.FS) System {
	return System{
		OS:      host.Field(root, "etc/os-release", "PRETTY_NAME"),
		Kernel:  host.Field(root, "proc/sys/kernel/osrelease", ""),
		CPU:     host.Field(root, "proc/cpuinfo", "model name"),
		Threads: runtime.NumCPU(),
		Memory:  topology.Bytes(host.MemInfo(root, "MemTotal")),
	}
}
