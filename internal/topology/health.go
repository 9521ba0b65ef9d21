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
	overPCIe := slices.DeleteFunc(slices.Clone(r.Pairs), func(p Pair) bool { return p.bridged() || !p.granted() })
	return slices.Concat(
		r.Notes,
		bridgeWarnings(r.Cards, r.Pairs),
		bar1Warnings(r.Cards, overPCIe),
		mixedWarnings(r.Cards),
		widthWarnings(r.Cards),
	)
}

func bridgeWarnings(cards []Card, pairs []Pair) []string {
	names := make(map[int]string)
	for _, card := range cards {
		names[card.Index] = card.Name
	}
	var warnings []string
	for _, pair := range pairs {
		if !pair.bridged() {
			continue
		}
		if pair.denied() {
			warnings = append(warnings, fmt.Sprintf("%s have NVLink, but the driver denies peer access, so it will not be used", pair.label()))
		}
		if pair.NVLinks >= linksOn3090Bridge {
			continue
		}
		switch name := names[pair.A]; {
		case strings.Contains(name, "3090"):
			warnings = append(warnings, fmt.Sprintf("the bridge between %s has %d of %d links up: power off and reseat it",
				pair.label(), pair.NVLinks, linksOn3090Bridge))
		case name == "":
			warnings = append(warnings, fmt.Sprintf("the bridge between %s shows NV%d: RTX 3090s show NV%d when it is well seated",
				pair.label(), pair.NVLinks, linksOn3090Bridge))
		}
	}
	return warnings
}

// bar1Warnings takes the pairs that would use peer access over PCIe, which
// reaches a card's memory through its BAR1 window.
func bar1Warnings(cards []Card, overPCIe []Pair) []string {
	var warnings []string
	for _, card := range cards {
		involved := slices.ContainsFunc(overPCIe, func(p Pair) bool { return p.joins(card.Index) })
		if involved && card.smallBAR1() {
			warnings = append(warnings, fmt.Sprintf(
				"card %d has a BAR1 of %s for %s of memory, too small for peer access over PCIe: turn on Resizable BAR and Above 4G Decoding in the BIOS",
				card.Index, card.BAR1, card.Memory))
		}
	}
	return warnings
}

func (c Card) smallBAR1() bool { return c.BAR1 > 0 && c.BAR1 < c.Memory/2 }

func mixedWarnings(cards []Card) []string {
	known, _ := partition(cards, func(c Card) bool { return c.Name != "" })
	var warnings []string
	if i := slices.IndexFunc(known, func(c Card) bool { return !c.matches(known[0]) }); i > 0 {
		warnings = append(warnings, fmt.Sprintf("%s and %s differ: used together, the slower sets the pace and the smaller the memory",
			known[0].label(), known[i].label()))
	}
	known, _ = partition(cards, func(c Card) bool { return c.ComputeCapability != "" })
	if i := slices.IndexFunc(known, func(c Card) bool { return c.ComputeCapability != known[0].ComputeCapability }); i > 0 {
		warnings = append(warnings, fmt.Sprintf("cards %d and %d have compute capabilities %s and %s: such mixes have hung when used together",
			known[0].Index, known[i].Index, known[0].ComputeCapability, known[i].ComputeCapability))
	}
	return warnings
}

func (c Card) label() string {
	if c.Memory == 0 {
		return fmt.Sprintf("card %d (%s)", c.Index, c.Name)
	}
	return fmt.Sprintf("card %d (%s, %s)", c.Index, c.Name, c.Memory)
}

func widthWarnings(cards []Card) []string {
	var warnings []string
	for _, card := range cards {
		// A chip with unified memory reports a token link that carries no data.
		if width := card.PCIe.Width; width > 0 && width <= narrowWidth && !card.UnifiedMemory {
			warnings = append(warnings, fmt.Sprintf(
				"card %d has a PCIe x%d link, which slows loading and traffic between cards: check its slot and riser", card.Index, width))
		}
	}
	return warnings
}
