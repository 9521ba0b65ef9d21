package patch

import (
	"cmp"
	"os"
	"slices"

	"club/internal/remedy"
)

// State is where a patch stands in an image or a venv.
type State string

// A patch is Dropped when it was applied, and an upgrade has replaced its file.
const (
	Applies State = "applies"
	Applied State = "applied"
	Dropped State = "dropped"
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

// StandingOf is Applies, or Fails because of err.
func StandingOf(name string, err error) Standing {
	if err != nil {
		return Standing{Name: name, State: Fails, Detail: err.Error(), Remedy: remedy.Of(err)}
	}
	return Standing{Name: name, State: Applies}
}

// Check says where a patch stands in the venv.
func (v *Venv) Check(p Patch) Standing {
	recorded := slices.Contains(v.record.Patches, p.Name)
	if recorded && v.inEffect(p) {
		return Standing{Name: p.Name, State: Applied}
	}
	_, err := Apply([]Patch{p}, v.Version, v.original)
	standing := StandingOf(p.Name, cmp.Or(p.Suits(v.Version), err))
	if recorded {
		standing.State = Dropped
		standing.Detail = "an upgrade or an edit has undone it; " + cmp.Or(standing.Detail, "it still applies")
		standing.Remedy = cmp.Or(standing.Remedy, "run club patch apply again")
	}
	return standing
}

func (v *Venv) inEffect(p Patch) bool {
	edits := 0
	for _, e := range p.Edits {
		if !e.Versions.Holds(v.Version) {
			continue
		}
		now, _ := os.ReadFile(v.path(e.File)) // a missing file has no edit
		if edits++; !slices.Contains(v.record.Files[e.File].Patched, checksum(now)) {
			return false
		}
	}
	return edits > 0
}
