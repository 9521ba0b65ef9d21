package topology

import (
	"fmt"
	"slices"
)

func (s selection) warnings() []string {
	warnings := slices.Concat(s.rig.Notes, s.unknownMemoryWarnings(), mixedWarnings(s.cards))
	if s.link != LinkKindPCIe {
		warnings = append(warnings, bridgeWarnings(s.cards, s.pairs)...)
	}
	if s.link == LinkKindP2P {
		warnings = append(warnings, s.peerAccessWarnings()...)
	}
	if s.link != LinkKindSingle && s.link != LinkKindNVLink {
		warnings = append(warnings, widthWarnings(s.cards)...)
	}
	return warnings
}

func (s selection) unknownMemoryWarnings() []string {
	unknown, _ := partition(s.cards, func(c Card) bool { return c.Memory == 0 })
	if s.need.MinMemory == 0 || len(unknown) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the memory of %s is unknown; this variant needs %s a card", cardList(unknown), s.need.MinMemory)}
}

// peerAccessWarnings lists the reasons to distrust peer access over PCIe.
func (s selection) peerAccessWarnings() []string {
	overPCIe := slices.DeleteFunc(slices.Clone(s.pairs), Pair.bridged)
	warnings := bar1Warnings(s.cards, overPCIe)
	if i := slices.IndexFunc(overPCIe, func(p Pair) bool { return p.PeerAccess == nil }); i >= 0 {
		warnings = append(warnings, fmt.Sprintf("it is unknown whether the driver grants peer access between %s", overPCIe[i].label()))
	}
	if i := slices.IndexFunc(overPCIe, Pair.far); i >= 0 {
		warnings = append(warnings, fmt.Sprintf("the path between %s is %s, where peer access is often slow or broken",
			overPCIe[i].label(), overPCIe[i].Path))
	}
	if s.rig.InVM() || s.rig.InWSL2() {
		warnings = append(warnings, "peer access over PCIe in a virtual machine can hang or corrupt replies even when the driver grants it")
	}
	return warnings
}

func (s selection) hints() []string {
	switch {
	case s.link == LinkKindNVLink && s.need.Link == LinkP2P:
		return []string{"--link p2p is not needed: NVLink joins these cards and is used instead"}
	case s.link == LinkKindPCIe && slices.ContainsFunc(s.pairs, Pair.bridged):
		return []string{"--link pcie leaves the NVLink between these cards unused"}
	case s.link == LinkKindP2P:
		return []string{"only a boot confirms peer access: if it hangs or the replies are garbage, use --link pcie"}
	case s.link == LinkKindPCIe && s.need.Link != LinkPCIe && len(s.peerAccessWarnings()) == 0 && every(s.pairs, Pair.granted):
		return []string{"the driver grants peer access between these cards: --link p2p has made prefill 12 to 14% faster for club-3090's users"}
	default:
		return nil
	}
}
