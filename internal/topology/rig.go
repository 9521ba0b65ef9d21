// Package topology describes a machine's NVIDIA cards and the links between
// them, chooses cards for a variant, and derives the settings that their link
// decides.
package topology

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

const (
	// Format is the version of a Rig's JSON form.
	Format = 1
	// MaxCards is the most cards that a rig file may describe.
	MaxCards = 32
)

// Rig is one machine. Its JSON form is `club topology --json`. A rig without
// cards is a CPU rig. Here and in its parts, what is unknown is nil or zero in
// Go and left out of the JSON.
type Rig struct {
	Format int    `json:"format"`
	Driver string `json:"driver,omitempty"`
	// CUDA is the newest CUDA version that the driver runs.
	CUDA  string `json:"cuda,omitempty"`
	VM    *bool  `json:"vm,omitempty"`
	WSL2  *bool  `json:"wsl2,omitempty"`
	Cards []Card `json:"cards"`
	Pairs []Pair `json:"pairs"`
	// Notes tell of hardware that is present but cannot be used.
	Notes []string `json:"notes,omitempty"`
}

// Card is one GPU.
type Card struct {
	Index             int    `json:"index"`
	UUID              string `json:"uuid,omitempty"`
	Name              string `json:"name,omitempty"`
	ComputeCapability string `json:"compute_capability,omitempty"`

	Memory Bytes `json:"memory_bytes,omitempty"`
	// Used does not count Reserved, which the driver keeps for itself.
	Used     Bytes    `json:"used_bytes,omitempty"`
	Reserved Bytes    `json:"reserved_bytes,omitempty"`
	Holders  []Holder `json:"holders,omitempty"`
	// UnifiedMemory means that Memory and Used are the host's.
	UnifiedMemory bool `json:"unified_memory,omitempty"`

	BusID           string `json:"bus_id,omitempty"`
	PCIe            PCIe   `json:"pcie,omitzero"`
	BAR1            Bytes  `json:"bar1_bytes,omitempty"`
	NUMANode        *int   `json:"numa_node,omitempty"`
	CPUAffinity     string `json:"cpu_affinity,omitempty"`
	PowerLimitWatts int    `json:"power_limit_watts,omitempty"`
}

// PCIe is a card's link to the host. An idle card lowers its Generation.
type PCIe struct {
	Width         int `json:"width,omitempty"`
	MaxWidth      int `json:"max_width,omitempty"`
	Generation    int `json:"generation,omitempty"`
	MaxGeneration int `json:"max_generation,omitempty"`
}

// Holder is a process that holds memory on a card. WSL2 and containers hide
// some or all of them, so holders need not add up to Card.Used.
type Holder struct {
	PID    int    `json:"pid"`
	Name   string `json:"name,omitempty"`
	Memory Bytes  `json:"memory_bytes,omitempty"`
}

// Pair is the connection between the cards with indexes A and B, A < B.
type Pair struct {
	A        int  `json:"a"`
	B        int  `json:"b"`
	NVLinks  int  `json:"nvlinks"`
	NVSwitch bool `json:"nvswitch,omitempty"`
	// Path is the PCIe route, closest first: PIX, PXB, PHB, NODE or SYS.
	Path string `json:"path,omitempty"`
	// PeerAccess is what the driver grants, which is no proof that it works.
	PeerAccess *bool `json:"peer_access,omitempty"`
}

// InVM reports whether the rig is known to be a virtual machine.
func (r Rig) InVM() bool { return isTrue(r.VM) }

// InWSL2 reports whether the rig is known to run under WSL2.
func (r Rig) InWSL2() bool { return isTrue(r.WSL2) }

// Pair returns the connection between two cards, given in either order.
func (r Rig) Pair(a, b int) Pair {
	a, b = min(a, b), max(a, b)
	for _, pair := range r.Pairs {
		if pair.A == a && pair.B == b {
			return pair
		}
	}
	return Pair{A: a, B: b}
}

func (r Rig) pairsAmong(cards []Card) []Pair {
	var pairs []Pair
	for i, a := range cards {
		for _, b := range cards[i+1:] {
			pairs = append(pairs, r.Pair(a.Index, b.Index))
		}
	}
	return pairs
}

// ID names the card to Docker and CUDA: its UUID, or its index if it has none.
func (c Card) ID() string {
	return cmp.Or(c.UUID, strconv.Itoa(c.Index))
}

// Free is the memory that a new process could take. It means nothing when
// Memory is unknown.
func (c Card) Free() Bytes { return max(0, c.Memory-c.Reserved-c.Used) }

func isTrue(fact *bool) bool  { return fact != nil && *fact }
func isFalse(fact *bool) bool { return fact != nil && !*fact }

// both is "and" for facts that may be unknown.
func both(a, b *bool) *bool {
	switch {
	case isFalse(a) || isFalse(b):
		return new(false)
	case a == nil || b == nil:
		return nil
	default:
		return new(true)
	}
}

// Bytes is an amount of memory. As a size, 0 means unknown.
type Bytes int64

// Units of memory.
const (
	MiB Bytes = 1 << 20
	GiB Bytes = 1 << 30
)

// String gives the amount as in "23.6 GiB", "24 GiB" or "480 MiB".
func (b Bytes) String() string {
	if b < GiB {
		return fmt.Sprintf("%.0f MiB", float64(b)/float64(MiB))
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(b)/float64(GiB)), ".0") + " GiB"
}

// nominalGiB is the size on the box: a "24 GB" card reports a few MiB less.
func (b Bytes) nominalGiB() int { return int((b + GiB/2) / GiB) }
