package topology

import (
	"cmp"
	"math"
	"strconv"
)

// score is how well a set of cards serves together. The fields stand in order
// of weight. What is unknown counts as the worst.
type score struct {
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
	hostLink       int // decides last for one card, whose link carries little
}

func (s score) beats(other score) bool {
	return cmp.Or(
		cmp.Compare(s.bridgedPairs, other.bridgedPairs),
		cmp.Compare(s.grantedPairs, other.grantedPairs),
		-cmp.Compare(s.mixedChips, other.mixedChips),
		-cmp.Compare(s.mixedModels, other.mixedModels),
		cmp.Compare(s.nvlinks, other.nvlinks),
		-cmp.Compare(s.longestPath, other.longestPath),
		-cmp.Compare(s.totalPath, other.totalPath),
		cmp.Compare(s.narrowestLink, other.narrowestLink),
		cmp.Compare(s.smallestMemory, other.smallestMemory),
		cmp.Compare(s.oldestChip, other.oldestChip),
		cmp.Compare(s.hostLink, other.hostLink),
	) > 0
}

func scoreOf(cards []Card, pairs []Pair, mode LinkMode) score {
	s := score{hostLink: math.MaxInt, smallestMemory: math.MaxInt, oldestChip: math.Inf(1)}
	for _, card := range cards {
		s.addCard(card, cards[0])
	}
	for _, pair := range pairs {
		s.addPair(pair, mode)
	}
	if len(cards) > 1 {
		s.narrowestLink = s.hostLink
	}
	return s
}

func (s *score) addCard(card, first Card) {
	if card.ComputeCapability != first.ComputeCapability {
		s.mixedChips = 1
	}
	if !card.matches(first) {
		s.mixedModels = 1
	}
	chip, _ := strconv.ParseFloat(cmp.Or(card.ComputeCapability, "0"), 64)
	s.oldestChip = min(s.oldestChip, chip)
	s.smallestMemory = min(s.smallestMemory, card.Memory.nominalGiB())
	s.hostLink = min(s.hostLink, card.PCIe.Width)
}

func (s *score) addPair(pair Pair, mode LinkMode) {
	if mode == LinkP2P && pair.granted() {
		s.grantedPairs++
	}
	if pair.bridged() {
		s.bridgedPairs++
		s.nvlinks += pair.NVLinks
		return
	}
	distance := cmp.Or(pathDistance(pair.Path), pathDistance("SYS")+1)
	s.longestPath = max(s.longestPath, distance)
	s.totalPath += distance
}

// matches reports whether two cards are of one model and size.
func (c Card) matches(other Card) bool {
	return c.Name == other.Name && c.Memory.nominalGiB() == other.Memory.nominalGiB()
}
