package ui

import (
	"strings"

	"club/internal/remedy"
)

// maxProblems keeps a file that is wrong throughout from filling the screen.
const maxProblems = 20

// Error shows each problem in err, with its next step.
func (u *UI) Error(err error) {
	u.progress.settle(false)
	all := remedy.Problems(err)
	for _, problem := range all[:min(len(all), maxProblems)] {
		u.err.labelled(u.err.bad("error: "), problem.Text)
		u.err.nextStep(problem.Next)
	}
	if len(all) > maxProblems {
		u.err.line("and %d more", len(all)-maxProblems)
	}
}

func (p *page) labelled(label markup, lines string) {
	for line := range strings.SplitSeq(lines, "\n") {
		p.line("%s%s", label, line)
		label = "  "
	}
}

func (p *page) nextStep(steps string) {
	for step := range strings.Lines(steps) {
		p.line("  %s %s", p.accent("→"), strings.TrimSpace(step))
	}
}
