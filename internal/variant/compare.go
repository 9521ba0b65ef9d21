package variant

import (
	"maps"
	"slices"
)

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
