package flags

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"club/internal/remedy"
)

// find returns the flag that the engine would take a key for. With a flag, an
// error is uncertain.
func (c *Catalog) find(key string, negated bool, others []Build) (*Flag, error) {
	name := key
	if negated {
		name = "no-" + key
	}
	if flag := c.Lookup(name); flag != nil {
		return flag, nil
	}
	flags, names := c.startingWith(name)
	positive := c.Lookup(key)
	switch {
	case len(flags) == 1:
		const short = "%s takes %s as short for %s; write it out, since club knows flags only by their full names"
		return flags[0], uncertainf(short, c.Source, name, names[0])
	case positive != nil:
		return nil, c.noNegation(key, positive)
	case len(flags) > 1:
		return nil, remedy.Attach(fmt.Errorf("%s has no flag %q, and several that start so", c.Source, name),
			"write one of: %s", strings.Join(names, ", "))
	}
	return nil, c.unknown(key, others)
}

func (c *Catalog) startingWith(prefix string) (flags []*Flag, names []string) {
	if !c.Abbreviates {
		return nil, nil
	}
	for i, flag := range c.Flags {
		at := slices.IndexFunc(flag.Names, func(name string) bool { return strings.HasPrefix(name, prefix) })
		if at >= 0 {
			flags, names = append(flags, &c.Flags[i]), append(names, flag.Names[at])
		}
	}
	return flags, names
}

func (c *Catalog) noNegation(key string, flag *Flag) error {
	err := fmt.Errorf("%s cannot be false: %s has no --no-%s", key, c.Source, key)
	if c.Approximate {
		err = uncertainf("%w, though this image's build may differ", err)
	}
	if flag.Min > 0 {
		return remedy.Attach(err, "give it %s, or null to leave it out", flag.Takes())
	}
	return remedy.Attach(err, "write null to leave it out")
}

func (c *Catalog) unknown(key string, others []Build) error {
	nearest := c.nearest(key)
	message := fmt.Sprintf("%s has no flag %.60q", c.Source, key)
	if elsewhere := buildsWith(others, key); len(elsewhere) > 0 {
		message += ", a flag of " + strings.Join(elsewhere, ", ")
	}
	if nearest != "" {
		message += fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	if c.Approximate && !isTypo(key, nearest) {
		return uncertainf("%s, though this image's build may differ", message)
	}
	return remedy.Attach(errors.New(message), "correct it, or remove it")
}

// buildsWith names the builds that have a flag.
func buildsWith(builds []Build, name string) (sources []string) {
	for _, b := range builds {
		if flag := b.Catalog().Lookup(name); flag != nil && flag.Removed == "" {
			sources = append(sources, b.Catalog().Source)
		}
	}
	return sources
}

func (c *Catalog) nearest(key string) string {
	for _, flag := range c.Flags {
		if slices.Contains(flag.Short, key) {
			return flag.Names[0]
		}
	}
	return remedy.Nearest(key, c.Names())
}

// isTypo reports whether a name has a letter too many or too few, or two
// swapped. A changed letter is how real flags differ, as top-k and top-p do.
func isTypo(name, known string) bool {
	const shortest = 6
	if len(known) < shortest {
		return false
	}
	edits := levenshtein.ComputeDistance(name, known)
	if len(name) != len(known) {
		return edits == 1
	}
	letters := func(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }
	return edits == 2 && slices.Equal(letters(name), letters(known))
}
