package patch

import (
	"errors"
	"slices"

	"club/internal/remedy"
)

// Change is how a venv stands after Apply or Revert.
type Change struct {
	Dir     string   `json:"site_packages"`
	Applied []string `json:"applied"`
	// Dropped had been applied, and were found undone.
	Dropped []string `json:"dropped,omitempty"`
	Changed bool     `json:"changed"`
}

// Apply adds the named patches to those that were applied before, and makes
// sure of them all.
func (v *Venv) Apply(catalog *Catalog, names []string, anyVersion bool) (Change, error) {
	all, err := catalog.Select(slices.Concat(v.record.Patches, names))
	if err != nil {
		return Change{}, err
	}
	if len(all) == 0 {
		return Change{}, remedy.Attach(errors.New("no patch is named, and none was applied before"), seeAll)
	}
	for _, p := range all {
		if err := p.Suits(v.Version); err != nil && !anyVersion {
			return Change{}, remedy.Attach(err, "%s\nto go on regardless, add: --allow patch-version", remedy.Of(err))
		}
	}
	return v.change(catalog, all)
}

// Revert takes out the named patches, or with no names all.
func (v *Venv) Revert(catalog *Catalog, names []string) (Change, error) {
	kept, err := catalog.Select(slices.DeleteFunc(slices.Clone(v.record.Patches), func(name string) bool {
		return len(names) == 0 || slices.Contains(names, name)
	}))
	if err != nil {
		return Change{}, err
	}
	return v.change(catalog, kept)
}

func (v *Venv) change(catalog *Catalog, patches []Patch) (change Change, err error) {
	for _, name := range v.record.Patches {
		if p, err := catalog.Get(name); err == nil && !v.inEffect(p) {
			change.Dropped = append(change.Dropped, name)
		}
	}
	change.Changed, err = v.set(patches)
	change.Dir, change.Applied = v.Dir, append([]string{}, v.record.Patches...)
	return change, err
}
