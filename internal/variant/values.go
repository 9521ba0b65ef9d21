package variant

import (
	"maps"
	"slices"
	"strings"
)

// values lists the leaves of a tree.
func values(tree *node, prefix string) []Value {
	var leaves []Value
	for _, e := range tree.entries() {
		if len(e.entries()) > 0 {
			leaves = append(leaves, values(e.node, prefix+e.key+".")...)
		} else if e.text() != "{}" || prefix == "compose.networks." {
			leaves = append(leaves, Value{Key: prefix + e.key, Text: e.text(), Origin: e.origin, Outside: e.outside})
		}
	}
	return leaves
}

// removals lists the keys of base that the nulls in a layer remove.
func removals(base, layer *node, prefix string) []Value {
	var removed []Value
	for _, e := range layer.entries() {
		if below := asMapping(base).get(e.key); below != nil && e.value == nil {
			removed = append(removed, Value{Key: prefix + e.key, Text: "null", Origin: e.origin, Outside: e.outside})
		} else {
			removed = append(removed, removals(below, e.node, prefix+e.key+".")...)
		}
	}
	return removed
}

// withRemovals adds those removals that no later layer undid.
func withRemovals(values, removed []Value) []Value {
	for _, gone := range removed {
		if !slices.ContainsFunc(values, func(v Value) bool { return v.within(gone.Key) }) {
			values = append(values, gone)
		}
	}
	return values
}

// within reports whether v is the value at a dotted key, or a part of it.
func (v Value) within(key string) bool { return v.Key == key || strings.HasPrefix(v.Key, key+".") }

// Difference is one key at which two variants differ. A side that lacks the key is nil.
type Difference struct {
	Key string  `json:"key"`
	A   *string `json:"a"`
	B   *string `json:"b"`
}

// Compare lists the values that differ, by key, less those that only describe a variant.
func Compare(a, b Variant) []Difference {
	byKey := map[string]Difference{}
	for _, value := range a.Values {
		byKey[value.Key] = Difference{Key: value.Key, A: &value.Text}
	}
	for _, value := range b.Values {
		byKey[value.Key] = Difference{Key: value.Key, A: byKey[value.Key].A, B: &value.Text}
	}
	differences := []Difference{}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		d := byKey[key]
		describes := slices.Contains([]string{"description", "measured", "extends", "aliases"}, key)
		if !describes && (d.A == nil || d.B == nil || *d.A != *d.B) {
			differences = append(differences, d)
		}
	}
	return differences
}
