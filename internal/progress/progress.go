// Package progress carries what a long operation is doing to whoever shows it.
package progress

import (
	"fmt"
	"time"

	"club/internal/verify"
)

// Event is one of the types below.
type Event interface{ event() }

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
	// Check is a finished check of the gate.
	Check verify.Check
	// Done ends the current step, where no other follows.
	Done struct{}
	// Failed ends the current step as a failure.
	Failed struct{}
	// Note is something that the user should know.
	Note string
	// Warning is something that may need the user's attention.
	Warning string
)

func (Step) event()     {}
func (Detail) event()   {}
func (Transfer) event() {}
func (Check) event()    {}
func (Done) event()     {}
func (Failed) event()   {}
func (Note) event()     {}
func (Warning) event()  {}

// Sink takes events, from any goroutine.
type Sink func(Event)

// Step starts a step without an estimate.
func (s Sink) Step(format string, args ...any) { s(Step{Title: fmt.Sprintf(format, args...)}) }

// Checked tells of a check that has finished, where the report will follow.
func (s Sink) Checked(check verify.Check) { s(Detail(check.Name + ": " + string(check.Result))) }

// Note sends a Note.
func (s Sink) Note(format string, args ...any) { s(Note(fmt.Sprintf(format, args...))) }

// Warn sends a Warning.
func (s Sink) Warn(format string, args ...any) { s(Warning(fmt.Sprintf(format, args...))) }
