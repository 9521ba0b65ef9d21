package topology

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// savedRig keeps cards and pairs raw, so that a bad one can be found in the text.
type savedRig struct {
	Rig
	Cards []json.RawMessage `json:"cards"`
	Pairs []json.RawMessage `json:"pairs"`
}

// jsonText is a whole file, for turning offsets into line numbers.
type jsonText string

// parseJSON reads the object at text[start:]. It skips fields that it does not
// know, since later versions of the same format may add some.
func parseJSON(text string, start int) (Rig, error) {
	file := jsonText(text)
	saved, err := file.decode(start)
	if err != nil {
		return Rig{}, err
	}
	rig := saved.Rig
	rig.Cards, err = decodeEach(file, "cards", saved.Cards, validateCard)
	if err != nil {
		return Rig{}, err
	}
	validate := func(pair *Pair, earlier []Pair) error { return validatePair(pair, earlier, rig.Cards) }
	rig.Pairs, err = decodeEach(file, "pairs", saved.Pairs, validate)
	if err != nil {
		return Rig{}, err
	}
	slices.SortFunc(rig.Cards, func(a, b Card) int { return cmp.Compare(a.Index, b.Index) })
	return rig, nil
}

func (t jsonText) decode(start int) (savedRig, error) {
	var saved savedRig
	decoder := json.NewDecoder(strings.NewReader(string(t[start:])))
	if err := decoder.Decode(&saved); err != nil {
		return saved, t.locate(err, start)
	}
	end := start + int(decoder.InputOffset())
	second := jsonStart.FindStringIndex(string(t[end:]))
	switch {
	case second != nil:
		return saved, errorAt(t.line(end+second[0]), "a second rig begins here; keep only one")
	case saved.Format > Format:
		return saved, errorAt(t.line(t.find(`"format"`, start)),
			"format %d is from a newer club; this one reads format %d", saved.Format, Format)
	case saved.Format != Format || saved.Cards == nil:
		return saved, errorAt(t.line(start), `not a saved rig: it needs "format": %d and "cards"`, Format)
	}
	return saved, nil
}

func decodeEach[T any](t jsonText, key string, raws []json.RawMessage, validate func(*T, []T) error) ([]T, error) {
	items := []T{}
	offset := t.find(`"`+key+`"`, 0)
	for _, raw := range raws {
		offset = t.find(string(raw), offset)
		var item T
		if !bytes.HasPrefix(raw, []byte("{")) {
			return nil, errorAt(t.line(offset), "each of %q must be an object", key)
		}
		if err := json.Unmarshal(raw, &item); err != nil {
			return nil, t.locate(err, offset)
		}
		if err := validate(&item, items); err != nil {
			return nil, errorAt(t.line(offset), "%v", err)
		}
		items = append(items, item)
		offset += len(raw)
	}
	return items, nil
}

// locate words an error from decoding the value that begins at start.
func (t jsonText) locate(err error, start int) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return errorAt(t.line(start+int(syntax.Offset)-1), "invalid JSON: %v", syntax)
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := strings.TrimPrefix(mistyped.Field, "Rig.")
		return errorAt(t.line(start+int(mistyped.Offset)), "%q cannot be a JSON %.40s", field, mistyped.Value)
	}
	return errorAt(t.line(len(strings.TrimSpace(string(t)))), "the JSON is cut off")
}

// find returns the offset of part at or after from, or else from.
func (t jsonText) find(part string, from int) int {
	from = min(from, len(t))
	return from + max(0, strings.Index(string(t[from:]), part))
}

func (t jsonText) line(offset int) int {
	return 1 + strings.Count(string(t[:min(offset, len(t))]), "\n")
}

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
