package ui

import (
	"slices"
	"strings"

	"club/internal/measure/tune"
)

// TunePlan shows what a search will do. Unless it is the result, it goes with the progress.
func (u *UI) TunePlan(plan tune.Plan, isResult bool) {
	if isResult {
		u.show(plan, func(p *page) { p.tunePlan(plan) })
		return
	}
	u.progress.settle(true)
	u.err.tunePlan(plan)
}

func (p *page) tunePlan(plan tune.Plan) {
	p.line("\nThe plan for %s, tuned for %s:", p.strong(plan.Variant), plan.Goal)
	facts := []row{{"start", text(plan.Command)}, {"score", text(plan.Score)}}
	for _, knob := range plan.Knobs {
		for _, change := range knob.Changes {
			isIt := func(t tune.Trial) bool { return slices.Equal(t.Set, change) }
			if !slices.ContainsFunc(plan.Excluded, isIt) {
				facts = append(facts, row{"try", text(strings.Join(change, " "))})
			}
		}
	}
	for _, trial := range plan.Excluded {
		facts = append(facts, row{"skip", sprintf("%s: %s", trial.Title(), p.faint(trial.Error))})
	}
	p.facts(facts...)
	budget := p.strong(seconds(plan.Budget))
	p.hanging("", join(" ",
		when(plan.Running == "", "It takes up to %s (--budget).", budget),
		when(plan.Running != "", "%s is away for up to %s (--budget), and then comes back as it was.",
			plan.Running, budget),
		sprintf("It stops turning a setting that gains no more; all of these would take %d boots%s.", plan.Boots,
			when(plan.BootSeconds > 0, " of about %s each", seconds(plan.BootSeconds))),
		when(plan.Finished > 0, "It goes on from %s of %s; --fresh measures anew.",
			plural(plan.Finished, "trial"), plan.Since.Local().Format("2006-01-02 15:04"))))
	p.line("")
}

// scored is the line of a trial that has ended.
func (p *page) scored(event tune.Scored) {
	if event.Score == nil {
		p.hanging(p.bad("✗ "), sprintf("%s: %s: %s", p.strong(event.Title()), event.Outcome, event.Error))
		return
	}
	score := sprintf("%s: %s %s", p.strong(event.Title()), reading(*event.Score), event.Unit)
	p.hanging(p.accent("= "), join("  ", score, gain(event.Start, event.Trial)))
}

func gain(start, trial tune.Trial) markup {
	if len(trial.Set) == 0 || trial.Score == nil || *start.Score <= 0 {
		return ""
	}
	return sprintf("%+.0f%%", 100*(*trial.Score / *start.Score - 1))
}

// Tuned is the end of club tune.
type Tuned struct {
	tune.Report
	// Command launches the winner.
	Command  string `json:"command,omitempty"`
	Saved    *Saved `json:"saved,omitempty"`
	Restored bool   `json:"restored"`
	// Running is the variant that the slot is left with.
	Running string `json:"running,omitempty"`

	WantsSaving, Fresh bool `json:"-"`
}

// Tuned shows the trials, what came of them, and err.
func (u *UI) Tuned(tuned Tuned, err error) {
	u.show(tuned, func(p *page) {
		if len(tuned.Trials) > 0 {
			p.line("")
			p.trials(tuned.Report)
			p.line("")
			p.hanging("", p.tuningVerdict(tuned))
		}
		p.afterTuning(tuned)
		switch {
		case !tuned.Restored:
		case tuned.Running != "":
			p.line("%s is serving.", tuned.Running)
		default:
			p.line("The server is stopped, as it was.")
		}
	})
	if err != nil {
		u.Error(err)
	}
}

// trials has the settings last, where they can wrap.
func (p *page) trials(report tune.Report) {
	start := report.Trials[0]
	rows := []row{p.header("", strings.ToUpper(report.Unit), "GAIN", "AGREEMENT", "SETTINGS")}
	for _, trial := range report.Trials {
		shorter := trial.Score != nil && trial.Context > 0 && trial.Context < start.Context
		settings := text(trial.Title())
		if shorter {
			settings += p.wary(sprintf(" (context down to %s)", count(trial.Context)))
		}
		cells := row{"", p.bad(trial.Outcome), gain(start, trial), "", settings}
		if trial.Score != nil {
			cells[1] = reading(*trial.Score)
		}
		if trial.Agreement != nil {
			cells[3] = sprintf("%.1f%%", *trial.Agreement)
		}
		if report.Best != nil && slices.Equal(report.Best.Set, trial.Set) {
			cells[0] = p.good("best")
		}
		rows = append(rows, cells)
	}
	p.table(0, rows)
	for _, trial := range report.Trials {
		if trial.Error != "" {
			p.hanging(p.faint("note: "), sprintf("%s: %s", trial.Title(), trial.Error))
		}
	}
}

func (p *page) tuningVerdict(t Tuned) markup {
	match, start := t.Rematch, t.Trials[0]
	against := func(winner, start tune.Trial) markup {
		return sprintf("%s %s against the start's %s (%s)",
			reading(*winner.Score), t.Unit, reading(*start.Score), gain(start, winner))
	}
	switch {
	case t.Best != nil && match != nil:
		return sprintf("%s Measured again, it has %s.",
			p.good(sprintf("The best is %s.", t.Best.Title())), against(match.Winner, match.Start))
	case t.Best != nil:
		return sprintf("%s It has %s.", p.good(sprintf("The best is %s.", t.Best.Title())), against(*t.Best, start))
	case t.Ending != tune.Complete:
		return "There is no winner yet."
	case match != nil:
		return sprintf("%s %s led, but measured again it has %s. That is too little, or too unsteady, to count.",
			p.strong("No gain: nothing has proved better than the start."),
			match.Winner.Title(), against(match.Winner, match.Start))
	}
	return p.strong("No gain: nothing that was tried is better than the start.")
}

// goingOn says why a search ended early, and how it goes on.
func goingOn(t Tuned) markup {
	command := "this command again" + when(t.Fresh, ", without --fresh")
	switch {
	case t.Ending == tune.Complete:
		return ""
	case t.Ending == tune.OutOfTime:
		return sprintf("The budget has no room left for what is next. To go on, run %s.", command)
	case t.LeastBudget > 0:
		return sprintf("The budget is too short for another trial. To go on, run %s, with --budget %.0fm or more.",
			command, t.LeastBudget.Minutes())
	case t.Ending == tune.TooShort:
		return sprintf("The budget is too short to get any further. Run %s, with a larger --budget.", command)
	}
	return when(len(t.Trials) > 0, "The search is unfinished. To go on, run %s.", command)
}

func (p *page) afterTuning(t Tuned) {
	// Below this, too few words are compared for a small loss to show.
	const steady = 80
	if len(t.Trials) > 0 && t.Trials[0].Agreement != nil && *t.Trials[0].Agreement < steady {
		p.hanging(p.wary("warning: "), "the start hardly agrees with itself, so agreement with it proves little")
	}
	if next := goingOn(t); next != "" {
		p.hanging("", next)
	}
	switch {
	case t.Saved != nil:
		p.saved(*t.Saved)
		p.nextStep("pass it on with: club share " + t.Saved.Name)
	case t.Best != nil:
		p.line("Start it with: %s", t.Command)
		p.hanging("", sprintf("To keep it, run this command again with --save NAME%s; nothing is measured twice.",
			when(t.Fresh, " and without --fresh")))
	case t.WantsSaving:
		p.line("Nothing was saved.")
	}
	var runs []string
	for _, trial := range t.Trials {
		if trial.Score != nil && trial.Run != "" {
			runs = append(runs, trial.Run)
		}
	}
	if len(runs) > 1 {
		p.line("Draw the trials with: club compare %s --output trials.html", strings.Join(runs, " "))
	}
}
