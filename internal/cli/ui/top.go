package ui

import (
	"encoding/json"
	"fmt"

	"club/internal/measure/watch"
)

// Timeline shows samples as they come. End must be called, also after a failure.
type Timeline interface {
	Add(watch.Sample)
	End(watch.Summary)
}

// Top returns the view of a running server: the whole screen on a terminal, else
// a row or a JSON object a sample. It calls quit when the user asks to leave.
func (u *UI) Top(quit func()) Timeline {
	u.progress.settle(true)
	switch {
	case u.JSON:
		return topLines{u.out}
	case u.out.isTerminal():
		return newTopScreen(u.in, u.out, quit)
	}
	return &topTable{p: u.out}
}

// Replay returns the view of a log or a recording: a table, or one JSON document.
func (u *UI) Replay() Timeline {
	if u.JSON {
		return &topDocument{p: u.out}
	}
	return &topTable{p: u.out}
}

type topLines struct{ p *page }

func (t topLines) Add(s watch.Sample) { t.p.write(t.p.compactJSON(s) + "\n") }
func (topLines) End(watch.Summary)    {}

// topDocument is written piece by piece, since a log may be of any size.
type topDocument struct {
	p     *page
	begun bool
}

func (t *topDocument) Add(s watch.Sample) {
	lead := ","
	if !t.begun {
		lead, t.begun = fmt.Sprintf("{\n  \"format\": %d,\n  \"samples\": [", watch.Format), true
	}
	t.p.write(lead + "\n    " + t.p.compactJSON(s))
}

func (t *topDocument) End(summary watch.Summary) {
	if t.begun {
		t.p.write("\n  ],\n  \"summary\": " + t.p.compactJSON(summary) + "\n}\n")
	}
}

func (p *page) compactJSON(value any) string {
	data, err := json.Marshal(value)
	if p.failure == nil {
		p.failure = err
	}
	return string(data)
}
