package importer

import (
	"maps"
	"slices"
	"strings"

	"club/internal/variant"
)

// take returns a map's value and removes it.
func take[V any](from map[string]V, key string) V {
	value := from[key]
	delete(from, key)
	return value
}

func sortedKeys[V any](of map[string]V) []string { return slices.Sorted(maps.Keys(of)) }

func text(value any) string {
	if value == nil {
		return ""
	}
	return variant.Text(value)
}

func texts(value any) []string {
	var all []string
	for _, item := range asList(value) {
		all = append(all, text(item))
	}
	return all
}

func asMap(value any) map[string]any {
	object, _ := value.(map[string]any)
	return object
}

// asList also takes a single item without the brackets.
func asList(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

func listOf(items []string) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

// asPairs reads a map, or a list of NAME=value. A name alone has the value nil.
func asPairs(value any) map[string]any {
	pairs := map[string]any{}
	for _, item := range asList(value) {
		name, value, found := strings.Cut(text(item), "=")
		switch {
		case asMap(item) != nil:
			maps.Copy(pairs, asMap(item))
		case found:
			pairs[name] = value
		default:
			pairs[name] = nil
		}
	}
	return pairs
}

// at returns the value under nested keys, or nil.
func at(value any, keys ...string) any {
	for _, key := range keys {
		value = asMap(value)[key]
	}
	return value
}

func deepCopy(value any) any { return variant.MapStrings(value, func(s string) string { return s }) }
