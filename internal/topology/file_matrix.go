package topology

import (
	"regexp"
	"slices"
	"strconv"
)

var (
	nvlinkCell = regexp.MustCompile(`^NV([1-9][0-9]?)$`)
	cpuList    = regexp.MustCompile(`^[0-9]+([-,][0-9]+)*$`)
)

// parseMatrices reads pasted `nvidia-smi topo -m` and `topo -p2p r`.
func parseMatrices(text string) (Rig, error) {
	tables, err := findTables(text)
	if err != nil {
		return Rig{}, err
	}
	peerTables, linkTables := partition(tables, table.showsPeerAccess)
	if len(linkTables) == 0 {
		return Rig{}, errorAt(1, "found neither JSON nor the matrix of nvidia-smi topo -m")
	}
	for _, sameKind := range [][]table{linkTables, peerTables} {
		if _, odd := partition(sameKind, func(t table) bool { return t.agreesWith(sameKind[0]) }); len(odd) > 0 {
			return Rig{}, errorAt(odd[0].line, "this matrix differs from the one at line %d; "+
				"keep one from topo -m and one from topo -p2p r", sameKind[0].line)
		}
	}
	links := linkTables[0]
	rig, err := links.rig()
	if err != nil || len(peerTables) == 0 {
		return rig, err
	}
	peers := peerTables[0]
	if !slices.Equal(peers.gpus, links.gpus) {
		return Rig{}, errorAt(peers.line, "this matrix has other cards than the one at line %d", links.line)
	}
	return peers.withPeerAccess(rig)
}

func (t table) showsPeerAccess() bool {
	if len(t.gpus) < 2 {
		return false
	}
	_, known := peerStatus(t.rows[0].cells[1])
	return known
}

func (t table) agreesWith(other table) bool {
	count := len(t.gpus)
	sameCells := func(a, b row) bool { return slices.Equal(a.cells[:count], b.cells[:count]) }
	return slices.Equal(t.gpus, other.gpus) && slices.EqualFunc(t.rows, other.rows, sameCells)
}

func (t table) rig() (Rig, error) {
	rig := Rig{Format: Format, Pairs: []Pair{}}
	for a, row := range t.rows {
		rig.Cards = append(rig.Cards, t.card(a))
		for b := a + 1; b < len(t.gpus); b++ {
			cell, back := row.cells[b], t.rows[b]
			pair, ok := pairFromCell(t.gpus[a], t.gpus[b], cell)
			if !ok {
				return Rig{}, errorAt(row.line,
					"unknown connection %.20q, expected NV#, PIX, PXB, PHB, NODE or SYS", cell)
			}
			if back.cells[a] != cell {
				return Rig{}, errorAt(back.line,
					"%s are joined by %.20q here, but by %q on line %d", pair.label(), back.cells[a], cell, row.line)
			}
			rig.Pairs = append(rig.Pairs, pair)
		}
	}
	return rig, nil
}

func pairFromCell(a, b int, cell string) (Pair, bool) {
	if match := nvlinkCell.FindStringSubmatch(cell); match != nil {
		links, _ := strconv.Atoi(match[1])
		return Pair{A: a, B: b, NVLinks: links}, true
	}
	if cell == "SOC" { // the name of SYS in old drivers
		cell = "SYS"
	}
	return Pair{A: a, B: b, Path: cell}, pathDistance(cell) > 0
}

// card reads the affinity columns, which follow those of the devices.
func (t table) card(position int) Card {
	card := Card{Index: t.gpus[position]}
	cells, cpuColumn := t.rows[position].cells, slices.Index(t.titles, "CPU")
	if cpuColumn < 0 || cpuColumn >= len(cells) || !cpuList.MatchString(cells[cpuColumn]) {
		return card
	}
	card.CPUAffinity = cells[cpuColumn]
	if slices.Contains(t.titles, "NUMA") && cpuColumn+1 < len(cells) {
		if node, err := strconv.Atoi(cells[cpuColumn+1]); err == nil && node >= 0 {
			card.NUMANode = &node
		}
	}
	return card
}

func (t table) withPeerAccess(rig Rig) (Rig, error) {
	granted := make(map[[2]int]*bool)
	for a, row := range t.rows {
		for b, cell := range row.cells[:len(t.gpus)] {
			status, known := peerStatus(cell)
			if !known && a != b {
				return Rig{}, errorAt(row.line,
					"unknown peer status %.20q, expected OK, CNS, GNS, TNS, NS, DR or U", cell)
			}
			granted[[2]int{t.gpus[a], t.gpus[b]}] = status
		}
	}
	for i, pair := range rig.Pairs {
		rig.Pairs[i].PeerAccess = both(granted[[2]int{pair.A, pair.B}], granted[[2]int{pair.B, pair.A}])
	}
	return rig, nil
}

func peerStatus(cell string) (granted *bool, known bool) {
	switch cell {
	case "OK":
		return new(true), true
	case "CNS", "GNS", "TNS", "NS", "DR":
		return new(false), true
	default:
		return nil, cell == "U"
	}
}
