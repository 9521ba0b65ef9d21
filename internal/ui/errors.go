package ui

import (
	"errors"
	"strings"

	"club/internal/remedy"
)

// maxProblems keeps a file that is wrong throughout from filling the screen.
const maxProblems = 20

// Error shows each problem in err, with its next step.
func (u *UI) Error(err error) {
	u.progress.settle(false)
	all := problems(err)
	for _, problem := range all[:min(len(all), maxProblems)] {
		u.err.labelled(u.err.bad("error: "), problem.text)
		u.err.nextStep(problem.next)
	}
	if len(all) > maxProblems {
		u.err.line("and %d more", len(all)-maxProblems)
	}
}

type problem struct{ text, next string }

// problems takes joined errors apart, each with its own next step. One that was
// attached to them all goes to the last.
func problems(err error) []problem {
	for inner := err; inner != nil && inner.Error() == err.Error(); inner = errors.Unwrap(inner) {
		joined, ok := inner.(interface{ Unwrap() []error })
		if !ok {
			continue
		}
		var all []problem
		for _, part := range joined.Unwrap() {
			all = append(all, problems(part)...)
		}
		if last := &all[len(all)-1]; last.next == "" && remedy.Of(err) != remedy.Of(inner) {
			last.next = remedy.Of(err)
		}
		if isJoin(inner, joined.Unwrap()) {
			return all
		}
	}
	return []problem{{err.Error(), remedy.Of(err)}}
}

// isJoin tells errors.Join from a message that wraps several errors.
func isJoin(err error, parts []error) bool { return err.Error() == errors.Join(parts...).Error() }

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
