package topology

import (
	"cmp"
	"math"
	"strconv"
)

// merit is how well a set of cards serves together. The fields stand in order
// of weight. What is unknown counts as the worst.
type merit struct {
	bridgedPairs   int
	grantedPairs   int // counted only for --link p2p
	mixedChips     int // 1 if compute capabilities differ
	mixedModels    int // 1 if names or sizes differ
	nvlinks        int
	longestPath    int
	totalPath      int
	narrowestLink  int
	smallestMemory int
	oldestChip     float64
	hostLink       int // the last word for one card, whose link carries little
}

func (m merit) beats(other merit) bool {
	return cmp.Or(
		cmp.Compare(m.bridgedPairs, other.bridgedPairs),
		cmp.Compare(m.grantedPairs, other.grantedPairs),
		-cmp.Compare(m.mixedChips, other.mixedChips),
		-cmp.Compare(m.mixedModels, other.mixedModels),
		cmp.Compare(m.nvlinks, other.nvlinks),
		-cmp.Compare(m.longestPath, other.longestPath),
		-cmp.Compare(m.totalPath, other.totalPath),
		cmp.Compare(m.narrowestLink, other.narrowestLink),
		cmp.Compare(m.smallestMemory, other.smallestMemory),
		cmp.Compare(m.oldestChip, other.oldestChip),
		cmp.Compare(m.hostLink, other.hostLink),
	) > 0
}

func meritOf(cards []Card, pairs []Pair, mode LinkMode) merit {
	m := merit{hostLink: math.MaxInt, smallestMemory: math.MaxInt, oldestChip: math.Inf(1)}
	for _, card := range cards {
		m.addCard(card, cards[0])
	}
	for _, pair := range pairs {
		m.addPair(pair, mode)
	}
	if len(cards) > 1 {
		m.narrowestLink = m.hostLink
	}
	return m
}

func (m *merit) addCard(card, first Card) {
	if card.ComputeCapability != first.ComputeCapability {
		m.mixedChips = 1
	}
	if !card.matches(first) {
		m.mixedModels = 1
	}
	chip, _ := strconv.ParseFloat(cmp.Or(card.ComputeCapability, "0"), 64)
	m.oldestChip = min(m.oldestChip, chip)
	m.smallestMemory = min(m.smallestMemory, card.Memory.nominalGiB())
	m.hostLink = min(m.hostLink, card.PCIe.Width)
}

func (m *merit) addPair(pair Pair, mode LinkMode) {
	if mode == LinkP2P && pair.granted() {
		m.grantedPairs++
	}
	if pair.bridged() {
		m.bridgedPairs++
		m.nvlinks += pair.NVLinks
		return
	}
	distance := cmp.Or(pathDistance(pair.Path), pathDistance("SYS")+1)
	m.longestPath = max(m.longestPath, distance)
	m.totalPath += distance
}

// matches reports whether two cards are of one model and size.
func (c Card) matches(other Card) bool {
	return c.Name == other.Name && c.Memory.nominalGiB() == other.Memory.nominalGiB()
}
