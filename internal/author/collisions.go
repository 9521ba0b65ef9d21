package author

import (
	"fmt"
	"slices"

	"club/internal/variant"
)

func (r *review) checkCollisions() {
	registry := r.planner.Registry
	if !r.BuiltIn && slices.Contains(registry.BuiltInNames(), r.Name) {
		r.advise(r.forOthers, "name", fmt.Errorf("%s has the name of a built-in variant, and takes its place", r.Name),
			"rename the file")
	}
	for _, other := range registry.AllPlain() {
		// A fault in the user's file is not the built-in's.
		if other.Name != r.Name && (other.BuiltIn || !r.BuiltIn) {
			r.checkAgainst(other)
		}
	}
}

func (r *review) checkAgainst(other variant.Variant) {
	if slices.Contains(other.Aliases, r.Name) {
		r.advise(Error, "name", fmt.Errorf("the name %s is an alias of %s", r.Name, other.Name), "rename the file")
	}
	for _, alias := range r.Aliases {
		if alias == other.Name || slices.Contains(other.Aliases, alias) {
			r.advise(Error, "alias", r.Errorf("aliases", "the alias %s already means %s", alias, other.Name),
				"remove it")
		}
	}
	if r.Container == other.Container {
		r.advise(Error, "container",
			r.Errorf("container", "the container name %s is that of %s", r.Container, other.Name),
			"remove the line, and it gets a name of its own")
	}
	// Two of the user's own may well be described alike until they are shared.
	if r.Description != "" && r.Description == other.Description {
		severity := r.forOthers
		if other.BuiltIn {
			severity = Error
		}
		r.advise(severity, "description", r.Errorf("description", "the description is that of %s", other.Name),
			"say what is different here")
	}
}
