package topology

import (
	"slices"
)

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
