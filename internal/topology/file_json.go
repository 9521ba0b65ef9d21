package topology

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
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
