package flags

import (
	"maps"
	"slices"
	"strings"
)

// Complete returns the ways to go on from the start of an ARG=VALUE. Those that
// end in "=" still need their value.
func (c *Catalog) Complete(typed string) []string {
	left, _, hasValue := strings.Cut(typed, "=")
	name, key, dotted := strings.Cut(left, ".")
	var candidates []string
	add := func(before string, words []string, after string) {
		for _, word := range words {
			if candidate := before + word + after; strings.HasPrefix(candidate, typed) {
				candidates = append(candidates, candidate)
			}
		}
	}
	flag := c.Lookup(name)
	switch {
	case !hasValue && !dotted:
		add("", c.Names(), "=")
	case flag == nil:
	case !hasValue:
		add(name+".", slices.Collect(maps.Keys(flag.Keys)), "=")
	case dotted:
		add(left+"=", flag.Keys[key], "")
	case flag.Max == 0 && c.Lookup("no-"+name) != nil:
		add(left+"=", []string{"true", "false"}, "")
	case flag.Max == 0:
		add(left+"=", []string{"true"}, "")
	default:
		add(left+"=", flag.Choices, "")
	}
	slices.Sort(candidates)
	return candidates
}
