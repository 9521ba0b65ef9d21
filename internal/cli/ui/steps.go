package ui

import (
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"club/internal/host"
	"club/internal/measure/tune"
	"club/internal/progress"
	"club/internal/verify"
)

// heartbeat is how often a log file is told that a long step still runs.
const heartbeat = 30 * time.Second

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// stepLog draws events. A terminal gets one live line for the current step;
// anything else gets a line for each change.
type stepLog struct {
	page *page

	step     progress.Step
	began    time.Time // zero between steps
	detail   string
	transfer progress.Transfer
	// resumedAt is what a download had before it began, which is not its speed.
	resumedAt int64
	// printed is when the live line, or the last plain one, was written.
	printed time.Time
}

func (s *stepLog) apply(event progress.Event, at time.Time) {
	p := s.page
	switch event := event.(type) {
	case progress.Step:
		s.end(true, at)
		*s = stepLog{page: p, step: event, began: at}
		if !p.isTerminal() {
			p.line("%s...%s", event.Title, when(event.Estimate > 0, " (usually %s)", span(event.Estimate)))
			s.printed = at
		}
	case progress.Detail:
		changed := withoutFigures(s.detail) != withoutFigures(string(event))
		s.detail = string(event)
		if changed && !p.isTerminal() && !s.began.IsZero() {
			s.printPlain(at)
		}
	case progress.Transfer:
		if s.transfer.Total == 0 {
			s.resumedAt = event.Done
		}
		s.transfer = event
	case progress.Done:
		s.end(true, at)
	case progress.Failed:
		s.end(false, at)
	case verify.Check:
		s.erase()
		p.check(event)
	case tune.Scored:
		s.end(true, at)
		p.scored(event)
	case debugLine:
		s.erase()
		p.line("%s", p.faint(event.String()))
	case progress.Note:
		s.erase()
		p.hanging(p.faint("note: "), text(event))
	case progress.Warning:
		s.erase()
		p.hanging(p.wary("warning: "), text(event))
	}
}

func withoutFigures(detail string) string { return strings.TrimRight(detail, "0123456789% ") }

func (s *stepLog) end(succeeded bool, at time.Time) {
	if s.began.IsZero() {
		return
	}
	s.erase()
	mark := s.page.good("✓")
	if !succeeded {
		mark = s.page.bad("✗")
	}
	s.page.line("%s %s  %s", mark, s.step.Title, s.page.faint(span(at.Sub(s.began))))
	s.began = time.Time{}
}

func (s *stepLog) refresh(now time.Time) {
	p := s.page
	switch {
	case s.began.IsZero():
	case p.isTerminal() && now.Sub(s.printed) >= redrawInterval/2:
		elapsed := now.Sub(s.began)
		line := join("  ",
			sprintf("%s %s", p.accent(string(spinner[int(elapsed/redrawInterval)%len(spinner)])), s.step.Title),
			p.faint(sprintf("%s%s", span(elapsed), when(s.step.Estimate > 0, " of about %s", span(s.step.Estimate)))),
			s.activity(now))
		if width := p.width(); width > 1 {
			line = markup(ansi.Truncate(string(line), width-1, "…"))
		}
		p.write("\r" + string(line) + ansi.EraseLineRight)
		s.printed = now
	case !p.isTerminal() && now.Sub(s.printed) >= heartbeat:
		s.printPlain(now)
	}
}

func (s *stepLog) printPlain(now time.Time) {
	s.page.line("  %s", join("  ", text(span(now.Sub(s.began))), s.activity(now)))
	s.printed = now
}

func (s *stepLog) activity(now time.Time) markup {
	done, total := s.transfer.Done, s.transfer.Total
	if total <= 0 {
		return text(s.detail)
	}
	rate := float64(done-s.resumedAt) / max(now.Sub(s.began).Seconds(), 1)
	speed := when(rate > 0, ", %s/s", host.FileSize(int64(rate)))
	return sprintf("%s, %s of %s%s", s.transfer, host.FileSize(done), host.FileSize(total), speed)
}

func (s *stepLog) erase() {
	if s.page.isTerminal() && !s.printed.IsZero() {
		s.page.write("\r" + ansi.EraseLineRight)
		s.printed = time.Time{}
	}
}
