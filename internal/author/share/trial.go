package share

import (
	"context"
	"os"
	"strings"

	"club/internal/author"
	"club/internal/launch"
	"club/internal/variant"
	"club/internal/variant/settings"
	"club/variants"
)

// withCleanRegistry lends a registry of the built-ins alone, in a folder that does not last.
func withCleanRegistry(use func(registry *variant.Registry, dir string) error) error {
	dir, err := os.MkdirTemp("", "club-share")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	registry, err := variant.Open(variants.FS, dir)
	if err != nil {
		return err
	}
	return use(registry, dir)
}

// tryOut reads the file back and lints it as the repository will, away from the
// user's own variants and settings.
func (c *contribution) tryOut(ctx context.Context, planner launch.Planner, name string) error {
	return withCleanRegistry(func(registry *variant.Registry, dir string) (err error) {
		if _, err := registry.Save(name, c.file, false); err != nil {
			return err
		}
		if c.variant, err = registry.Plain(name); err != nil {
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
	})
}
