package topology

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/big"
	"slices"
	"strconv"

	"club/internal/remedy"
)

// maxChoices bounds the search. Any choice among 20 cards is within it.
const maxChoices = 200_000

// bestCards compares every set of need.Count eligible cards whose link will do.
// Among equals, the first wins.
func bestCards(rig Rig, eligible []Card, need Need) ([]Card, error) {
	if new(big.Int).Binomial(int64(len(eligible)), int64(need.Count)).Cmp(big.NewInt(maxChoices)) > 0 {
		err := fmt.Errorf("too many ways to choose %d of %d cards", need.Count, len(eligible))
		return nil, remedy.Attach(err, "name the cards with --gpus")
	}
	var best []Card
	var bestScore score
	for cards, pairs := range cardSets(rig, eligible, need.Count) {
		if !need.accepts(pairs) {
			continue
		}
		if s := scoreOf(cards, pairs, need.Link); best == nil || s.beats(bestScore) {
			best, bestScore = slices.Clone(cards), s
		}
	}
	if best == nil {
		return nil, linkRefusal(rig, eligible, need)
	}
	return best, nil
}

// cardSets yields each set of count cards with the pairs among them. The slices
// are reused from one set to the next.
func cardSets(rig Rig, eligible []Card, count int) iter.Seq2[[]Card, []Pair] {
	between := make(map[[2]int]Pair)
	for _, pair := range rig.pairsAmong(eligible) {
		between[[2]int{pair.A, pair.B}] = pair
		between[[2]int{pair.B, pair.A}] = pair
	}
	return func(yield func([]Card, []Pair) bool) {
		var extend func(cards []Card, pairs []Pair, rest []Card) bool
		extend = func(cards []Card, pairs []Pair, rest []Card) bool {
			if len(cards) == count {
				return yield(cards, pairs)
			}
			for i := 0; len(cards)+len(rest)-i >= count; i++ {
				grown := pairs
				for _, card := range cards {
					grown = append(grown, between[[2]int{card.Index, rest[i].Index}])
				}
				if !extend(append(cards, rest[i]), grown, rest[i+1:]) {
					return false
				}
			}
			return true
		}
		extend(make([]Card, 0, count), make([]Pair, 0, count*count/2), eligible)
	}
}

func (n Need) insistsOnNVLink() bool { return n.NVLink || n.Link == LinkNVLink }

func (n Need) accepts(pairs []Pair) bool {
	switch {
	case n.insistsOnNVLink():
		return every(pairs, Pair.bridged)
	case n.Link == LinkP2P:
		return every(pairs, Pair.bridged) || !slices.ContainsFunc(pairs, Pair.denied)
	default:
		return true
	}
}

// linkRefusal explains why no set of cards has the link asked for.
func linkRefusal(rig Rig, eligible []Card, need Need) error {
	pairs := rig.pairsAmong(eligible)
	if !need.insistsOnNVLink() {
		denied := pairs[slices.IndexFunc(pairs, Pair.denied)]
		return remedy.Attach(fmt.Errorf("the driver denies peer access between %s", denied.label()),
			"drop --link p2p (or NVLINK_MODE); GeForce cards need a patched driver for it")
	}

	next := "drop --link nvlink (or NVLINK_MODE)"
	if need.NVLink {
		next = "choose a variant that runs on PCIe: club list"
	}
	if !slices.ContainsFunc(rig.Pairs, Pair.bridged) {
		return remedy.Attach(errors.New("needs NVLink, this rig has no bridge"),
			"if a bridge is fitted, power off and reseat it; otherwise %s", next)
	}
	unbridged := pairs[slices.IndexFunc(pairs, func(p Pair) bool { return !p.bridged() })]
	return remedy.Attach(fmt.Errorf("needs NVLink, %s are not bridged", unbridged.label()),
		"club topology shows which cards are bridged; use those, or %s", next)
}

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
