package share

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"club/internal/author"
	"club/internal/doctor/redact"
	"club/internal/doctor/report"
	"club/internal/launch"
	"club/internal/variant"
	"club/internal/variant/settings"
	"club/variants"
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
	c.builtIn, err = builtInVariants(registry)
	if err != nil {
		return c, err
	}
	if err := checkShareable(own, c.builtIn); err != nil {
		return c, err
	}
	// Sharing needs no secret, so one that is not set must not stop it.
	asRun, _ := registry.Resolve(ref, o.Planner.Settings, variant.Overrides{})
	c.parent, _ = registry.BuiltInAncestor(ref)
	c.private, c.sources = o.Private(own, asRun), report.Files(own)

	s := stripper{parent: c.parent, private: c.private, removed: []Removal{}}
	public := s.strip(own)
	s.noteComments(c.sources)
	s.noteOutside(asRun)
	sameWords := func(b variant.Variant) bool { return b.Description == public.Description }
	if public.Description == "" || slices.ContainsFunc(c.builtIn, sameWords) {
		public.Description = describe(public, c.parent)
	}
	c.private, c.removed, c.file = s.private, s.removed, variant.Encode(public, c.parent)
	err = c.lint(ctx, *o.Planner, public.Name)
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

// cleanRegistry returns a registry of the built-ins alone, in a folder that the caller removes.
func cleanRegistry() (registry *variant.Registry, dir string, err error) {
	dir, err = os.MkdirTemp("", "club-share")
	if err != nil {
		return nil, "", err
	}
	registry, err = variant.Open(variants.FS, dir)
	return registry, dir, err
}

// lint reads the file back and lints it as the repository will, away from the
// user's own variants and settings.
func (c *contribution) lint(ctx context.Context, planner launch.Planner, name string) error {
	registry, dir, err := cleanRegistry()
	defer os.RemoveAll(dir)
	if err != nil {
		return err
	}
	if _, err := registry.Save(name, c.file, false); err != nil {
		return err
	}
	c.variant, err = registry.Plain(name)
	if err != nil {
		return err
	}
	planner.Registry, planner.Settings = registry, settings.Settings{}
	c.problems = []string{}
	for _, finding := range (author.Linter{Planner: &planner}).Check(ctx, name, true) {
		if finding.Severity == author.Error {
			c.problems = append(c.problems, strings.ReplaceAll(finding.Message, dir+"/", ""))
		}
	}
	return ctx.Err()
}
