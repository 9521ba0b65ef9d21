package topology

import (
	"errors"
	"slices"

	"club/internal/remedy"
)

// Need is what a variant and the user ask of a rig.
type Need struct {
	// Count is the number of cards, 0 for a CPU variant.
	Count int
	// MinMemory is the least memory on each card.
	MinMemory Bytes
	// NVLink requires NVLink between every pair of cards.
	NVLink bool
	Link   LinkMode
	// Cards is the user's choice: indexes, UUIDs or unique UUID prefixes. With
	// more than Count, the best among them are taken; with none, the best of all.
	Cards []string
	// Busy holds the IDs of cards that other slots use.
	Busy []string
}

// Placement is the chosen cards and the settings that their link decides.
type Placement struct {
	Cards []Card `json:"cards"`
	Link  Link   `json:"link"`
	// NCCL has no Name when nothing is to be set.
	NCCL      Setting   `json:"nccl"`
	AllReduce AllReduce `json:"all_reduce"`
	Allocator Allocator `json:"allocator"`
	// MaxUtilization caps gpu-memory-utilization, unless it is 0.
	MaxUtilization float64  `json:"max_utilization,omitempty"`
	Warnings       []string `json:"warnings,omitempty"`
	Hints          []string `json:"hints,omitempty"`
	WSL2           bool     `json:"-"`
}

// Place chooses the best cards for need. The choice depends only on the
// hardware, never on what is using it at the moment. An error's text is short
// enough for a table cell.
func Place(rig Rig, need Need) (Placement, error) {
	if need.Count <= 0 {
		return onCPU(rig), nil
	}
	if need.Count > 1 && need.NVLink && need.Link == LinkPCIe {
		return Placement{}, remedy.Attach(errors.New("needs NVLink, which --link pcie turns off"),
			"drop --link (or NVLINK_MODE), or choose a variant that runs on PCIe: club list")
	}
	eligible, err := eligibleCards(rig, need)
	if err != nil {
		return Placement{}, err
	}
	cards, err := bestCards(rig, eligible, need)
	if err != nil {
		return Placement{}, err
	}
	chosen := selection{rig: rig, need: need, cards: cards, pairs: rig.pairsAmong(cards)}
	chosen.link = linkOf(chosen.pairs, need.Link)
	return chosen.placement(), nil
}

func onCPU(rig Rig) Placement {
	const reason = "no card is used"
	return Placement{
		Cards:     []Card{},
		Link:      LinkKindNone,
		NCCL:      Setting{Reason: reason},
		AllReduce: AllReduce{AllReduceUnused, reason},
		Allocator: Allocator{Reason: reason},
		Warnings:  slices.Clone(rig.Notes),
	}
}

// selection is the chosen cards with all that is known about them.
type selection struct {
	rig   Rig
	need  Need
	cards []Card
	pairs []Pair
	link  Link
}

func (s selection) placement() Placement {
	return Placement{
		Cards:          s.cards,
		Link:           s.link,
		NCCL:           s.nccl(),
		AllReduce:      s.allReduce(),
		Allocator:      s.allocator(),
		MaxUtilization: s.maxUtilization(),
		Warnings:       s.warnings(),
		Hints:          s.hints(),
		WSL2:           s.rig.InWSL2(),
	}
}
