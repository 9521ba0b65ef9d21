package ui

import (
	"strings"

	"club/internal/patch"
	"club/internal/progress"
)

// Patches shows the catalog, and warns of manifests that cannot be read.
func (u *UI) Patches(all []patch.Patch, broken []error) {
	for _, err := range broken {
		u.Report(progress.Warning(err.Error()))
	}
	u.show(all, func(p *page) {
		for _, one := range all {
			p.line("%s  for vLLM %s%s", p.strong(one.Name), one.Versions, when(!one.BuiltIn, " (yours)"))
			p.hanging("  ", text(one.Why))
			if one.Newest != "" {
				p.hanging("  ", p.faint(one.Newest))
			}
			p.facts(
				row{"goes with", text(strings.Join(one.Requires, ", "))},
				row{"fixed in", when(one.FixedIn.Known(), "%s", one.FixedIn)},
				row{"upstream", text(one.Upstream)},
			)
			p.line("")
		}
	})
}

// PatchStandings shows the results of checking patches.
func (u *UI) PatchStandings(standings []patch.Standing) {
	u.show(map[string]any{"ok": patch.Sound(standings), "patches": standings}, func(p *page) {
		if len(standings) == 0 {
			p.line("There is no patch to check.")
		}
		for _, s := range standings {
			state := p.good(s.State)
			if !patch.Sound([]patch.Standing{s}) {
				state = p.bad(s.State)
			}
			p.hanging(sprintf("%s%s  ", pad(state, len(patch.Dropped)+columnGap), s.Name), text(s.Detail))
			p.nextStep(s.Remedy)
		}
	})
}

// PatchChange shows what is in effect in a venv.
func (u *UI) PatchChange(change patch.Change) {
	u.show(change, func(p *page) {
		if len(change.Dropped) > 0 {
			p.line("An upgrade or an edit had undone %s.", strings.Join(change.Dropped, ", "))
		}
		if len(change.Applied) == 0 {
			p.line("No patch is in effect in %s.", change.Dir)
		} else {
			p.line("In effect in %s: %s.", change.Dir, strings.Join(change.Applied, ", "))
		}
		if change.Changed {
			p.nextStep("restart vLLM, which has the earlier code loaded")
		} else {
			p.line("Nothing had to change.")
		}
	})
}
