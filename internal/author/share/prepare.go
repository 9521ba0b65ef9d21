package share

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"club/internal/doctor/redact"
	"club/internal/doctor/report"
	"club/internal/variant"
)

// contribution is a variant made fit for the repository.
type contribution struct {
	file            []byte
	variant, parent variant.Variant
	builtIn         []variant.Variant
	removed         []Removal
	problems        []string
	// private knows what must not leave, and sources are the user's own files.
	private redact.Redactor
	sources []string
}

func prepare(ctx context.Context, o *report.Observer, ref string) (c contribution, err error) {
	registry := o.Planner.Registry
	own, err := registry.Plain(ref)
	if err != nil {
		return c, err
	}
	if c.builtIn, err = builtInVariants(registry); err != nil {
		return c, err
	}
	if err := checkShareable(own, c.builtIn); err != nil {
		return c, err
	}
	// Sharing needs no secret, so one that is not set must not stop it.
	asRun, _ := o.Planner.Registry.Resolve(ref, o.Planner.Settings, variant.Overrides{})
	c.parent, _ = registry.BuiltInAncestor(ref)
	c.private, c.sources = o.Private(own, asRun), report.Files(own)

	s := stripper{parent: c.parent, private: c.private, removed: []Removal{}}
	public := s.strip(own)
	s.noteComments(c.sources)
	s.noteOutside(asRun)
	if public.Description == "" || slices.ContainsFunc(c.builtIn, func(b variant.Variant) bool { return b.Description == public.Description }) {
		public.Description = describe(public, c.parent)
	}
	c.private, c.removed, c.file = s.private, s.removed, variant.Encode(public, c.parent)
	err = c.tryOut(ctx, *o.Planner, public.Name)
	return c, err
}

// describe stands in for a description that is missing, or is a built-in's.
func describe(v, parent variant.Variant) string {
	if parent.Name == "" {
		return fmt.Sprintf("%s, serving %s", v.Name, v.Model)
	}
	var changes []string
	for _, key := range differences(parent, v) {
		const longest = 20
		name, isArg := strings.CutPrefix(key, "args.")
		if value := v.Args.Text(name); isArg && value != "" && len(value) <= longest {
			changes = append(changes, name+" "+value)
		} else {
			changes = append(changes, "a change to "+name)
		}
	}
	if changes == nil {
		return fmt.Sprintf("As %s, under the name %s", parent.Name, v.Name)
	}
	return fmt.Sprintf("As %s, with %s", parent.Name, list(changes))
}

func list(words []string) string { return strings.Join(words, ", ") }
