package state

import (
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"club/internal/diagnose"
	"club/internal/launch"
	"club/internal/switcher/park"
	"club/internal/verify"
)

// Outcome is how a switch ended.
type Outcome string

// The outcomes of a switch.
const (
	// Verified and Unverified switches were committed, with and without the gate.
	Verified   Outcome = "verified"
	Unverified Outcome = "unverified"
	// Unchanged means that the variant was there already.
	Unchanged Outcome = "unchanged"
	// Restarted means that it was there, but had to be started again.
	Restarted Outcome = "restarted"
	// Refused means that nothing was changed.
	Refused Outcome = "refused"
	// RolledBack means that all is as it was before.
	RolledBack Outcome = "rolled-back"
	// Kept means that the failed container was left for debugging.
	Kept Outcome = "kept-failed"
	// NotRestored means that the previous variant did not come back either.
	NotRestored Outcome = "not-restored"
	// FailedTrial is an experiment that did not boot or pass the gate. Nothing is rolled back until the last has run.
	FailedTrial Outcome = "failed-trial"
	// Unfinished is written first, and stays if the process dies.
	Unfinished Outcome = "unfinished"
	// Interrupted is an unfinished switch that a later command cleared up.
	Interrupted Outcome = "interrupted"
)

// Switch is one entry of the history.
type Switch struct {
	Format  int            `json:"format"`
	Time    time.Time      `json:"time"`
	Slot    launch.Slot    `json:"slot"`
	Variant string         `json:"variant"`
	From    string         `json:"from,omitempty"`
	Request launch.Request `json:"request"`
	// Trial is the temporary name of its container.
	Trial   string         `json:"trial"`
	Outcome Outcome        `json:"outcome"`
	Phases  []Phase        `json:"phases"`
	Checks  []verify.Check `json:"checks,omitempty"`
	// Resumed is set if the variant came back from parking, and NotResumed says why one did not.
	Resumed    bool   `json:"resumed,omitempty"`
	NotResumed string `json:"not_resumed,omitempty"`
	// Parked is how the variant before was parked, if it was.
	Parked        park.Way `json:"parked,omitempty"`
	ToldOfParking bool     `json:"told_of_parking,omitempty"`
	// Experiment marks a switch that was made only to be measured, by a sweep or club tune.
	Experiment bool `json:"experiment,omitempty"`
	// Risks are what the user was told of the variant before it started.
	Risks []string `json:"risks,omitempty"`
	Error string   `json:"error,omitempty"`
	// Log is the kept log of a failed boot.
	Log       string             `json:"log,omitempty"`
	Diagnosis diagnose.Diagnosis `json:"diagnosis,omitzero"`
}

// Phase is one step of a switch and the time that it took.
type Phase struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// Committed reports whether the switch put its variant in place.
func (s Switch) Committed() bool { return s.Outcome == Verified || s.Outcome == Unverified }

// Took returns the length of a phase, or 0.
func (s Switch) Took(phase string) time.Duration {
	for _, p := range s.Phases {
		if p.Name == phase {
			return time.Duration(p.Seconds * float64(time.Second))
		}
	}
	return 0
}

// fileTime sorts as text in the order of time.
const fileTime = "20060102T150405.000000Z"

// SaveSwitch stores an entry, replacing an earlier version of it.
func (s Store) SaveSwitch(entry Switch) error {
	entry.Format = Format
	return write(s.path("history", entry.Time.UTC().Format(fileTime)+".json"), entry)
}

// History yields the switches, newest first, and an error in place of each
// that cannot be read.
func (s Store) History() iter.Seq2[Switch, error] {
	return func(yield func(Switch, error) bool) {
		files, _ := os.ReadDir(s.path("history"))
		for _, file := range slices.Backward(files) {
			if !strings.HasSuffix(file.Name(), ".json") {
				continue
			}
			var entry Switch
			err := read(s.path("history", file.Name()), &entry)
			if !yield(entry, err) {
				return
			}
		}
	}
}

// Switches yields a slot's switches that can be read, newest first.
func (s Store) Switches(slot launch.Slot) iter.Seq[Switch] {
	return func(yield func(Switch) bool) {
		for entry, err := range s.History() {
			if err == nil && entry.Slot == slot && !yield(entry) {
				return
			}
		}
	}
}

// Last returns a slot's newest switch that matches.
func (s Store) Last(slot launch.Slot, matches func(Switch) bool) (Switch, bool) {
	for entry := range s.Switches(slot) {
		if matches(entry) {
			return entry, true
		}
	}
	return Switch{}, false
}

// Newest returns a slot's latest switch.
func (s Store) Newest(slot launch.Slot) (Switch, bool) {
	return s.Last(slot, func(Switch) bool { return true })
}
