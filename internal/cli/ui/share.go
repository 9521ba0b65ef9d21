package ui

import "club/internal/author/share"

// Shared shows what a contribution holds, what it leaves out, and what is left to do.
func (u *UI) Shared(r share.Result) {
	u.show(r, func(p *page) {
		p.line("Wrote %s. Nothing was sent anywhere.", p.strong(r.Folder))
		for _, file := range r.Files {
			p.line("  %s", file)
		}
		if len(r.Removed) > 0 {
			p.line("\nLeft out:")
			var rows []row
			for _, removal := range r.Removed {
				rows = append(rows, row{text(removal.Key), p.faint(removal.Why)})
			}
			p.table(2, rows)
		}
		if r.Proven {
			p.line("\nGate: %s", p.good(r.Gate))
		} else {
			p.line("\nGate: %s", p.wary(r.Gate))
			p.nextStep("for a result with these settings, run \"club up " + r.Name + "\" and share again with --force")
		}
		if len(r.Problems) == 0 {
			p.line("\nRead the files, then attach them to an issue or a pull request. CONTRIBUTING.md shows how.")
			return
		}
		p.line("\n%s", p.bad("The project's checks would refuse it:"))
		for _, problem := range r.Problems {
			p.line("  %s", problem)
		}
		p.nextStep("mend it with \"club edit " + r.Name + "\" and share again with --force")
	})
}
