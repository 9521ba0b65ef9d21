// Package progress carries what a long operation is doing to whoever shows it.
package progress

import (
	"fmt"
	"time"
)

// Event is one of the types below, or a finished check of the gate.
type Event interface{ String() string }

type (
	// Step starts a step and ends the one before it.
	Step struct {
		Title string
		// Estimate is how long it usually takes, or 0.
		Estimate time.Duration
	}
	// Detail says what the current step is doing just now.
	Detail string
	// Transfer says how far the current step's download has come, in bytes.
	Transfer struct{ Done, Total int64 }
	// Done ends the current step, where no other follows.
	Done struct{}
	// Failed ends the current step as a failure.
	Failed struct{}
	// Note is something that the user should know.
	Note string
	// Warning is something that may need the user's attention.
	Warning string
)

func (s Step) String() string     { return s.Title }
func (d Detail) String() string   { return string(d) }
func (t Transfer) String() string { return fmt.Sprintf("%d%%", t.Done*100/max(t.Total, 1)) }
func (Done) String() string       { return "done" }
func (Failed) String() string     { return "failed" }
func (n Note) String() string     { return string(n) }
func (w Warning) String() string  { return string(w) }

// Sink takes events, from any goroutine.
type Sink func(Event)

// Step starts a step without an estimate.
func (s Sink) Step(format string, args ...any) { s(Step{Title: fmt.Sprintf(format, args...)}) }

// Detail sends a Detail.
func (s Sink) Detail(format string, args ...any) { s(Detail(fmt.Sprintf(format, args...))) }

// Note sends a Note.
func (s Sink) Note(format string, args ...any) { s(Note(fmt.Sprintf(format, args...))) }

// Warn sends a Warning.
func (s Sink) Warn(format string, args ...any) { s(Warning(fmt.Sprintf(format, args...))) }
