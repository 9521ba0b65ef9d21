package topology

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// linksOn3090Bridge is how many links a well seated bridge brings up.
	linksOn3090Bridge = 4
	// narrowWidth is the PCIe width at and below which a link slows serving.
	narrowWidth = 4
)

// Warnings reports on the health of the whole rig's cards and links.
func (r Rig) Warnings() []string {
	overPCIe, _ := partition(r.Pairs, func(p Pair) bool { return !p.bridged() && p.granted() })
	w := append(warnings(nil), r.Notes...)
	w.checkBridges(r.Cards, r.Pairs)
	w.checkBAR1(r.Cards, overPCIe)
	w.checkMix(r.Cards)
	w.checkWidths(r.Cards)
	return w
}

// warnings collects what its check methods find.
type warnings []string

func (w *warnings) add(format string, args ...any) { *w = append(*w, fmt.Sprintf(format, args...)) }

func (w *warnings) checkBridges(cards []Card, pairs []Pair) {
	names := make(map[int]string)
	for _, card := range cards {
		names[card.Index] = card.Name
	}
	bridged, _ := partition(pairs, Pair.bridged)
	for _, pair := range bridged {
		if pair.denied() {
			w.add("%s have NVLink, but the driver denies peer access, so it will not be used", pair.label())
		}
		switch {
		case pair.NVLinks >= linksOn3090Bridge:
		case strings.Contains(names[pair.A], "3090"):
			w.add("the bridge between %s has %d of %d links up: power off and reseat it",
				pair.label(), pair.NVLinks, linksOn3090Bridge)
		case names[pair.A] == "":
			w.add("the bridge between %s shows NV%d: RTX 3090s show NV%d when it is well seated",
				pair.label(), pair.NVLinks, linksOn3090Bridge)
		}
	}
}

// checkBAR1 takes the pairs that would use peer access over PCIe, which
// reaches a card's memory through its BAR1 window.
func (w *warnings) checkBAR1(cards []Card, overPCIe []Pair) {
	for _, card := range cards {
		involved := slices.ContainsFunc(overPCIe, func(p Pair) bool { return p.joins(card.Index) })
		if involved && card.BAR1 > 0 && card.BAR1 < card.Memory/2 {
			w.add("card %d has a BAR1 of %s for %s of memory, too small for peer access over PCIe: "+
				"turn on Resizable BAR and Above 4G Decoding in the BIOS", card.Index, card.BAR1, card.Memory)
		}
	}
}

func (w *warnings) checkMix(cards []Card) {
	known, _ := partition(cards, func(c Card) bool { return c.Name != "" })
	if i := slices.IndexFunc(known, func(c Card) bool { return !c.matches(known[0]) }); i > 0 {
		w.add("%s and %s differ: used together, the slower sets the pace and the smaller the memory",
			known[0].label(), known[i].label())
	}
	known, _ = partition(cards, func(c Card) bool { return c.ComputeCapability != "" })
	otherChip := func(c Card) bool { return c.ComputeCapability != known[0].ComputeCapability }
	if i := slices.IndexFunc(known, otherChip); i > 0 {
		w.add("cards %d and %d have compute capabilities %s and %s: such mixes have hung when used together",
			known[0].Index, known[i].Index, known[0].ComputeCapability, known[i].ComputeCapability)
	}
}

func (c Card) label() string {
	if c.Memory == 0 {
		return fmt.Sprintf("card %d (%s)", c.Index, c.Name)
	}
	return fmt.Sprintf("card %d (%s, %s)", c.Index, c.Name, c.Memory)
}

func (w *warnings) checkWidths(cards []Card) {
	for _, card := range cards {
		// A chip with unified memory reports a token link that carries no data.
		if width := card.PCIe.Width; width > 0 && width <= narrowWidth && !card.UnifiedMemory {
			w.add("card %d has a PCIe x%d link, which slows loading and traffic between cards: "+
				"check its slot and riser", card.Index, width)
		}
	}
}
