package topology

import (
	"fmt"
	"slices"
)

// Setting is an environment variable and why it is, or is not, set.
type Setting struct {
	Name   string `json:"name,omitempty"`
	Value  string `json:"value,omitempty"`
	Reason string `json:"reason"`
}

// AllReduce is what becomes of vLLM's custom all-reduce kernel.
type AllReduce struct {
	Mode   AllReduceMode `json:"mode"`
	Reason string        `json:"reason"`
}

// AllReduceMode says whether custom all-reduce runs, and if not, who stops it.
type AllReduceMode string

// Only AllReduceOff needs a flag: --disable-custom-all-reduce.
const (
	AllReduceUnused         AllReduceMode = "unused"
	AllReduceOn             AllReduceMode = "on"
	AllReduceOff            AllReduceMode = "off"
	AllReduceEngineDisables AllReduceMode = "engine-disables"
	AllReduceEngineDecides  AllReduceMode = "engine-decides"
)

// Allocator is the one token of PYTORCH_CUDA_ALLOC_CONF that the link decides.
type Allocator struct {
	// ExpandableSegments is "True", "False", or "" to leave the token out.
	ExpandableSegments string `json:"expandable_segments,omitempty"`
	Reason             string `json:"reason"`
}

// wsl2MaxUtilization leaves room for Windows, which shares the card.
const wsl2MaxUtilization = 0.94

func (s selection) nccl() Setting {
	const level, disable = "NCCL_P2P_LEVEL", "NCCL_P2P_DISABLE"
	switch {
	case s.link == LinkKindSingle:
		return Setting{Reason: "one card has no peers"}
	case s.link == LinkKindNVLink:
		return Setting{level, "NVL", "NVLink joins the cards"}
	case s.link == LinkKindPartialNVLink:
		return Setting{level, "NVL", "NVLink joins some of the cards; the others go through host memory"}
	case s.link == LinkKindP2P:
		return Setting{level, "PHB", "--link p2p asks for peer access over PCIe"}
	case s.need.Link == LinkPCIe:
		return Setting{disable, "1", "--link pcie sends all traffic through host memory"}
	default:
		return Setting{disable, "1", "there is no NVLink, and peer access over PCIe can hang or corrupt replies"}
	}
}

// allReduce follows CustomAllreduce.__init__ in vLLM's custom_all_reduce.py.
func (s selection) allReduce() AllReduce {
	count := len(s.cards)
	switch {
	case s.link == LinkKindSingle:
		return AllReduce{AllReduceUnused, "one card has nothing to reduce"}
	case s.link == LinkKindPCIe:
		return AllReduce{AllReduceOff, "it needs peer access, which is off"}
	case count > 2 && s.link != LinkKindNVLink:
		return AllReduce{AllReduceEngineDisables,
			"vLLM turns it off on more than two cards unless NVLink joins every pair"}
	case count%2 != 0 || count > 8:
		return AllReduce{AllReduceEngineDisables, fmt.Sprintf("vLLM runs it on 2, 4, 6 or 8 cards, not on %d", count)}
	// vLLM asks CUDA, which under WSL2 need not agree with NVML.
	case slices.ContainsFunc(s.pairs, Pair.denied) && !s.rig.InWSL2():
		return AllReduce{AllReduceEngineDisables, "vLLM turns it off when the driver denies peer access"}
	case !every(s.pairs, Pair.granted) || s.rig.InWSL2():
		return AllReduce{AllReduceEngineDecides, "only a boot shows whether the cards can read each other's memory"}
	default:
		return AllReduce{AllReduceOn, "the cards can read each other's memory"}
	}
}

// allocator allows expandable segments only where custom all-reduce cannot
// run, whatever vLLM finds at boot: the two together crash after graph capture.
func (s selection) allocator() Allocator {
	switch {
	case s.rig.InWSL2():
		return Allocator{"False", `expandable segments fail on WSL2 with "device not ready"`}
	case s.link == LinkKindSingle || s.link == LinkKindPCIe:
		return Allocator{"True", "expandable segments reduce fragmentation, and are safe without custom all-reduce"}
	default:
		return Allocator{"",
			"expandable segments crash custom all-reduce, so they stay off whenever cards share memory"}
	}
}

func (s selection) maxUtilization() float64 {
	if s.rig.InWSL2() {
		return wsl2MaxUtilization
	}
	return 0
}
