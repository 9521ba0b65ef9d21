package ui

import (
	"strings"

	"club/internal/launch"
	"club/internal/switcher/state"
)

// History shows switches, newest first.
func (u *UI) History(entries []state.Switch) {
	u.show(entries, func(p *page) {
		if len(entries) == 0 {
			p.line("No switch has been made yet.")
			return
		}
		rows := []row{p.header("WHEN", "VARIANT", "OUTCOME", "TOOK", "PHASES")}
		for _, e := range entries {
			outcome := p.bad(e.Outcome)
			if e.Committed() {
				outcome = p.good(e.Outcome)
			}
			if e.Experiment && e.Committed() {
				outcome += p.faint(" trial")
			}
			var total float64
			var phases []markup
			for _, phase := range e.Phases {
				total += phase.Seconds
				// The JSON has the phases that took no time to speak of.
				phases = append(phases, when(phase.Seconds >= 0.05, "%s %s", phase.Name, seconds(phase.Seconds)))
			}
			rows = append(rows, row{
				text(e.Time.Local().Format("2006-01-02 15:04")),
				sprintf("%s%s", e.Variant, when(e.Slot != launch.DefaultSlot, " (%s)", e.Slot)),
				outcome, text(seconds(total)),
				join("; ", join(", ", phases...), when(e.Parked != "", "%s parked by %s", e.From, e.Parked),
					p.wary(when(e.NotResumed != "", "not resumed")),
					text(strings.Join(e.Request.Flags(), " ")), p.bad(e.Diagnosis.Cause)),
			})
		}
		p.table(0, rows)
	})
}
