package patch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"club/internal/engine"
	"club/internal/remedy"
)

// State is where a patch stands in an image or a venv.
type State string

// A patch is Dropped when it was applied, and an upgrade has replaced its file.
// It is Fixed in a release that has its fix.
const (
	Applies State = "applies"
	Applied State = "applied"
	Dropped State = "dropped"
	Fixed   State = "fixed"
	Fails   State = "fails"
)

// Standing is the result of checking one patch.
type Standing struct {
	Name   string `json:"name"`
	State  State  `json:"state"`
	Detail string `json:"detail,omitempty"`
	Remedy string `json:"remedy,omitempty"`
}

// Sound reports whether none of the standings needs attention.
func Sound(standings []Standing) bool {
	return !slices.ContainsFunc(standings, func(s Standing) bool { return s.State == Dropped || s.State == Fails })
}

// RequireApplied fails the patches that would apply, but are not in effect.
func RequireApplied(standings []Standing) {
	for i, s := range standings {
		if s.State == Applies {
			const next = "apply it with: club patch apply NAME --site-packages DIR"
			standings[i] = Standing{Name: s.Name, State: Fails, Detail: "it is not applied", Remedy: next}
		}
	}
}

func (p Patch) standing(version engine.Version, read readFunc) Standing {
	if p.IsFixedIn(version) {
		return Standing{Name: p.Name, State: Fixed, Detail: fmt.Sprintf("vLLM %s has its fix already", version)}
	}
	_, err := Apply([]Patch{p}, version, read)
	if wrongVersion := p.Suits(version); err == nil && wrongVersion != nil {
		err = fmt.Errorf("its anchors are there, but %w", wrongVersion)
	}
	if err != nil {
		return failing(p.Name, err)
	}
	return Standing{Name: p.Name, State: Applies}
}

func failing(name string, err error) Standing {
	return Standing{Name: name, State: Fails, Detail: err.Error(), Remedy: remedy.Of(err)}
}

// CheckImage says whether each patch applies where run runs.
func CheckImage(ctx context.Context, run Runner, patches []Patch) ([]Standing, error) {
	found, err := askPython(ctx, run, filesOf(patches))
	if err != nil {
		return nil, err
	}
	var standings []Standing
	for _, p := range patches {
		standings = append(standings, p.standing(found.release(), found.read))
	}
	return standings, nil
}

// Check says where the named patches stand in the venv. With no names it takes
// those that were applied, or else all.
func (v *Venv) Check(catalog *Catalog, names []string) []Standing {
	if len(names) == 0 {
		names = v.record.Patches
	}
	if len(names) == 0 {
		names = catalog.Names()
	}
	var standings []Standing
	for _, name := range names {
		standings = append(standings, v.standing(catalog, name))
	}
	return standings
}

func (v *Venv) standing(catalog *Catalog, name string) Standing {
	p, err := catalog.Get(name)
	if err != nil {
		return failing(name, err)
	}
	recorded := slices.Contains(v.record.Patches, p.Name)
	if recorded && v.inEffect(p) {
		return Standing{Name: p.Name, State: Applied}
	}
	standing := p.standing(v.Version, v.original)
	if recorded && standing.State != Fixed {
		standing.State = Dropped
		standing.Detail = "an upgrade or an edit has undone it; " + cmp.Or(standing.Detail, "it still applies")
		standing.Remedy = cmp.Or(standing.Remedy, "run club patch apply again")
	}
	return standing
}

func (v *Venv) inEffect(p Patch) bool {
	edits := p.editsFor(v.Version)
	return len(edits) > 0 && !slices.ContainsFunc(edits, func(e Edit) bool {
		now, _ := os.ReadFile(v.path(e.File)) // a missing file has no edit
		return !slices.Contains(v.record.Files[e.File].Patched, checksum(now))
	})
}
