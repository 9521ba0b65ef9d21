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

func (s selection) warnings() []string {
	w := append(warnings(nil), s.rig.Notes...)
	unknown, _ := partition(s.cards, func(c Card) bool { return c.Memory == 0 })
	if s.need.MinMemory != 0 && len(unknown) > 0 {
		w.add("the memory of %s is unknown; this variant needs %s a card", cardList(unknown), s.need.MinMemory)
	}
	w.checkMix(s.cards)
	if s.link != LinkKindPCIe {
		w.checkBridges(s.cards, s.pairs)
	}
	if s.link == LinkKindP2P {
		w = append(w, s.peerAccessWarnings()...)
	}
	if s.link != LinkKindSingle && s.link != LinkKindNVLink {
		w.checkWidths(s.cards)
	}
	return w
}

// peerAccessWarnings lists the reasons to distrust peer access over PCIe.
func (s selection) peerAccessWarnings() (w warnings) {
	_, overPCIe := partition(s.pairs, Pair.bridged)
	w.checkBAR1(s.cards, overPCIe)
	if i := slices.IndexFunc(overPCIe, func(p Pair) bool { return p.PeerAccess == nil }); i >= 0 {
		w.add("it is unknown whether the driver grants peer access between %s", overPCIe[i].label())
	}
	if far, _ := partition(overPCIe, Pair.far); len(far) > 0 {
		w.add("the path between %s is %s, where peer access is often slow or broken", far[0].label(), far[0].Path)
	}
	if s.rig.InVM() || s.rig.InWSL2() {
		w.add("peer access over PCIe in a virtual machine can hang or corrupt replies even when the driver grants it")
	}
	return w
}

func (s selection) hints() []string {
	p2pWouldWork := every(s.pairs, Pair.granted) && len(s.peerAccessWarnings()) == 0
	switch {
	case s.link == LinkKindNVLink && s.need.Link == LinkP2P:
		return []string{"--link p2p is not needed: NVLink joins these cards and is used instead"}
	case s.link == LinkKindPCIe && slices.ContainsFunc(s.pairs, Pair.bridged):
		return []string{"--link pcie leaves the NVLink between these cards unused"}
	case s.link == LinkKindP2P:
		return []string{"only a boot confirms peer access: if it hangs or the replies are garbage, use --link pcie"}
	case s.link == LinkKindPCIe && s.need.Link != LinkPCIe && p2pWouldWork:
		return []string{"the driver grants peer access between these cards: " +
			"--link p2p has made prefill 12 to 14% faster for club-3090's users"}
	default:
		return nil
	}
}
