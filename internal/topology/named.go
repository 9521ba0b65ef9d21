package topology

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"club/internal/remedy"
)

// namedCards resolves the user's choice of cards, in the order given.
func namedCards(rig Rig, names []string) ([]Card, error) {
	if len(names) == 0 || slices.Equal(names, []string{"all"}) {
		return rig.Cards, nil
	}
	var cards []Card
	for _, name := range names {
		card, err := namedCard(rig, strings.TrimSpace(name))
		if err != nil {
			return nil, remedy.Attach(err, "name cards by the index or UUID that club topology shows")
		}
		if slices.ContainsFunc(cards, func(c Card) bool { return c.Index == card.Index }) {
			return nil, remedy.Attach(fmt.Errorf("card %d is named twice", card.Index),
				"name each card once in --gpus (or NVIDIA_VISIBLE_DEVICES)")
		}
		cards = append(cards, card)
	}
	return cards, nil
}

func namedCard(rig Rig, name string) (Card, error) {
	matches, _ := partition(rig.Cards, func(c Card) bool { return c.answersTo(name) })
	switch len(matches) {
	case 0:
		return Card{}, fmt.Errorf("unknown card %q: this rig has %s", name, cardList(rig.Cards))
	case 1:
		return matches[0], nil
	default:
		return Card{}, fmt.Errorf("%q could mean %s", name, cardList(matches))
	}
}

// answersTo never reads a bare number as a UUID prefix: a mistyped index must
// not land on some other card.
func (c Card) answersTo(name string) bool {
	name = strings.ToLower(name)
	if index, err := strconv.Atoi(strings.TrimPrefix(name, "gpu")); err == nil && !strings.HasPrefix(name, "gpu-") {
		return c.Index == index
	}
	prefix := strings.TrimPrefix(name, "gpu-")
	return prefix != "" && strings.HasPrefix(strings.ToLower(c.UUID), "gpu-"+prefix)
}
