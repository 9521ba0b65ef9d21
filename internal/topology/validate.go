package topology

import (
	"fmt"
	"regexp"
	"slices"
)

// uuidPattern is strict because a UUID goes into lists in the Compose file.
var uuidPattern = regexp.MustCompile(`^GPU-[0-9A-Za-z-]{1,64}$`)

func validateCard(card *Card, earlier []Card) error {
	switch {
	case len(earlier) == MaxCards:
		return fmt.Errorf("more than the limit of %d cards", MaxCards)
	case card.Index < 0:
		return fmt.Errorf("card index %d is negative", card.Index)
	case hasIndex(earlier, card.Index):
		return fmt.Errorf("card %d appears twice", card.Index)
	case card.UUID != "" && !uuidPattern.MatchString(card.UUID):
		return fmt.Errorf("card %d: %.50q is not a GPU UUID", card.Index, card.UUID)
	case slices.ContainsFunc(earlier, func(c Card) bool { return c.ID() == card.ID() }):
		return fmt.Errorf("card %d has the UUID of an earlier card", card.Index)
	case len(earlier) > 0 && (card.UUID == "") != (earlier[0].UUID == ""):
		return fmt.Errorf("card %d: give a UUID for every card or for none", card.Index)
	case min(card.Memory, card.Used, card.Reserved, card.BAR1) < 0:
		return fmt.Errorf("card %d has a negative amount of memory", card.Index)
	case card.Memory != 0 && card.Memory < 64*MiB:
		return fmt.Errorf("card %d: memory_bytes is %d, too little to be in bytes", card.Index, card.Memory)
	}
	return nil
}

// validatePair also puts the pair's cards in order.
func validatePair(pair *Pair, earlier []Pair, cards []Card) error {
	pair.A, pair.B = min(pair.A, pair.B), max(pair.A, pair.B)
	switch {
	case pair.A == pair.B || !hasIndex(cards, pair.A) || !hasIndex(cards, pair.B):
		return fmt.Errorf("%s are not two of this rig's cards", pair.label())
	case slices.ContainsFunc(earlier, func(p Pair) bool { return p.A == pair.A && p.B == pair.B }):
		return fmt.Errorf("%s are paired twice", pair.label())
	case pair.NVLinks < 0:
		return fmt.Errorf("%s have a negative number of NVLinks", pair.label())
	case pair.Path != "" && pathDistance(pair.Path) == 0:
		return fmt.Errorf("%s: unknown path %.20q, expected PIX, PXB, PHB, NODE or SYS", pair.label(), pair.Path)
	}
	return nil
}

func hasIndex(cards []Card, index int) bool {
	return slices.ContainsFunc(cards, func(c Card) bool { return c.Index == index })
}
