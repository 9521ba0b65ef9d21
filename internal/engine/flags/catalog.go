// Package flags knows which flags an engine takes, from the engine's own
// parser, and checks a variant's against them.
package flags

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// format is the version of a stored catalog.
const format = 1

// Catalog is the flags of one build of an engine.
type Catalog struct {
	// Source names the build in messages.
	Source string `json:"-"`
	// Approximate is whether it stands in for another build.
	Approximate bool `json:"-"`

	Format int `json:"format"`
	// Abbreviates is whether the start of a name will do, if only one fits.
	Abbreviates bool   `json:"abbreviates"`
	Flags       []Flag `json:"flags"`
	Loads       Loads  `json:"loads,omitzero"`
}

// Loads is the kinds of model that a build can load. It is empty if the engine does not tell.
type Loads struct {
	Architectures []string `json:"architectures,omitempty"`
	// ModelTypes are those whose config it reads without the model's own code.
	ModelTypes []string `json:"model_types,omitempty"`
	// Quantizations has the least compute capability for each.
	Quantizations map[string]float64 `json:"quantizations,omitempty"`
}

// Flag is one flag of an engine.
type Flag struct {
	// Names are its long spellings without dashes, "no-" forms among them.
	Names []string `json:"names"`
	Short []string `json:"short,omitempty"`
	// Min and Max bound the number of values. A Max of -1 is no bound.
	Min  int  `json:"min,omitempty"`
	Max  int  `json:"max,omitempty"`
	Type Type `json:"type,omitempty"`

	Choices []string `json:"choices,omitempty"`
	// Also are words that pass whatever the type and the choices.
	Also []string `json:"also,omitempty"`
	// Open is whether plugins can add choices.
	Open bool `json:"open,omitempty"`
	// Commas is whether a value may join several choices.
	Commas bool `json:"commas,omitempty"`
	// Keys are all that its JSON object may hold, each with its choices, if any.
	Keys map[string][]string `json:"keys,omitempty"`
	// Loose is whether a choice or key may have capitals, and "-" for "_".
	Loose bool `json:"loose,omitempty"`

	// Removed is what the engine says of a flag that it lists only to refuse it.
	Removed string `json:"removed,omitempty"`
}

// Lookup returns the flag with exactly this name, or nil.
func (c *Catalog) Lookup(name string) *Flag {
	for i := range c.Flags {
		if slices.Contains(c.Flags[i].Names, name) {
			return &c.Flags[i]
		}
	}
	return nil
}

// Names returns the flags in use, as a variant's args spell them.
func (c *Catalog) Names() []string {
	var names []string
	for _, flag := range c.Flags {
		for _, name := range flag.Names {
			positive, negated := strings.CutPrefix(name, "no-")
			if flag.Removed == "" && (!negated || !slices.Contains(flag.Names, positive)) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Encode returns the catalog as JSON with one flag a line, for readable diffs.
func (c *Catalog) Encode() ([]byte, error) {
	lines := make([][]byte, len(c.Flags))
	for i, flag := range c.Flags {
		line, err := json.Marshal(flag)
		if err != nil {
			return nil, err
		}
		lines[i] = line
	}
	loads, err := json.Marshal(c.Loads)
	return fmt.Appendf(nil, "{\"format\":%d,\"abbreviates\":%t,\"flags\":[\n%s\n],\n\"loads\":%s}\n",
		format, c.Abbreviates, bytes.Join(lines, []byte(",\n")), loads), err
}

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
