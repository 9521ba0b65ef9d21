package ui

import (
	"cmp"
	"fmt"

	"github.com/charmbracelet/lipgloss"

	"club/internal/topology"
)

// Topology draws a rig, and what a placement on it would set.
func (u *UI) Topology(rig topology.Rig, placement topology.Placement) {
	u.show(rig, func(p *page) {
		if len(rig.Cards) == 0 {
			p.line("No NVIDIA card: this is a CPU rig. Try club with: club up cpu")
		} else {
			p.line("%s", join(", ", text(plural(len(rig.Cards), "card")),
				when(rig.Driver != "", "driver %s", rig.Driver), when(rig.CUDA != "", "CUDA %s", rig.CUDA),
				when(rig.InVM(), "in a virtual machine"), when(rig.InWSL2(), "under WSL2")))
			p.cards(rig)
			p.placement(placement)
		}
		for _, warning := range rig.Warnings() {
			p.hanging(p.wary("warning: "), text(warning))
		}
	})
}

func (p *page) cards(rig topology.Rig) {
	if len(rig.Cards) == 2 {
		a, b := rig.Cards[0], rig.Cards[1]
		cable := p.cable(rig.Pair(a.Index, b.Index))
		drawing := lipgloss.JoinHorizontal(lipgloss.Center, p.cardBox(a), cable, p.cardBox(b))
		if p.width() == 0 || lipgloss.Width(drawing) <= p.width() {
			p.write(drawing + "\n")
			return
		}
	}
	if len(rig.Cards) == 1 {
		p.write(p.cardBox(rig.Cards[0]) + "\n")
		return
	}
	var rows []row
	for _, card := range rig.Cards {
		rows = append(rows, row{p.strong(card.Index), join("; ", cardFacts(card)...)})
	}
	p.table(2, rows)
	p.matrix(rig)
}

func cardFacts(c topology.Card) []markup {
	var numa markup
	if c.NUMANode != nil {
		numa = sprintf("NUMA %d", *c.NUMANode)
	}
	generation := when(c.PCIe.MaxGeneration > 0, " %d.0", c.PCIe.MaxGeneration)
	power := when(c.PowerLimitWatts > 0, "%d W", c.PowerLimitWatts)
	return []markup{
		text(cmp.Or(c.Name, "GPU")),
		when(c.Memory > 0, "%s%s, %s in use", c.Memory, when(c.UnifiedMemory, " unified"), c.Used),
		join(", ", when(c.PCIe.Width > 0, "PCIe%s x%d", generation, c.PCIe.Width), when(c.BAR1 > 0, "BAR1 %s", c.BAR1)),
		join(", ", when(c.ComputeCapability != "", "compute %s", c.ComputeCapability), power, numa),
	}
}

func (p *page) cardBox(c topology.Card) string {
	facts := cardFacts(c)
	facts[0] = sprintf("%s %s", p.strong(c.Index), facts[0])
	return p.renderer.NewStyle().Border(lipgloss.RoundedBorder()).Padding(0, 1).Render(string(join("\n", facts...)))
}

func (p *page) cable(pair topology.Pair) string {
	if pair.NVLinks > 0 {
		return string(p.good(fmt.Sprintf("═ NVLink ×%d ═", pair.NVLinks)))
	}
	return string(sprintf("─ %s ─", join(" ", "PCIe", text(pair.Path))))
}

func (p *page) matrix(rig topology.Rig) {
	rows := []row{{""}}
	for _, a := range rig.Cards {
		rows[0] = append(rows[0], p.strong(a.Index))
		cells := row{p.strong(a.Index)}
		for _, b := range rig.Cards {
			pair := rig.Pair(a.Index, b.Index)
			switch {
			case a.Index == b.Index:
				cells = append(cells, p.faint("·"))
			case pair.NVLinks > 0:
				cells = append(cells, p.good(fmt.Sprintf("NV%d", pair.NVLinks)))
			default:
				peer := when(pair.PeerAccess != nil && *pair.PeerAccess, "+")
				cells = append(cells, sprintf("%s%s", cmp.Or(pair.Path, "PCIe"), peer))
			}
		}
		rows = append(rows, cells)
	}
	p.line("")
	p.table(2, rows)
	const legend = "NV4 is four NVLinks; the rest are PCIe paths, with + where the driver grants peer access."
	p.hanging("  ", p.faint(legend))
}

func (p *page) placement(placement topology.Placement) {
	var indexes []markup
	for _, card := range placement.Cards {
		indexes = append(indexes, text(card.Index))
	}
	p.line("\nA variant for %s gets %s, link %s:",
		plural(len(indexes), "card"), join(" and ", indexes...), p.strong(placement.Link))
	nccl, segments := placement.NCCL, placement.Allocator.ExpandableSegments
	allocator := cmp.Or(when(segments != "", "expandable_segments:%s", segments), "no expandable_segments")
	p.table(2, []row{
		{cmp.Or(when(nccl.Name != "", "%s=%s", nccl.Name, nccl.Value), "no NCCL setting"), text(nccl.Reason)},
		{sprintf("custom all-reduce %s", placement.AllReduce.Mode), text(placement.AllReduce.Reason)},
		{allocator, text(placement.Allocator.Reason)},
	})
	for _, hint := range placement.Hints {
		p.hanging(p.faint("note: "), text(hint))
	}
}
