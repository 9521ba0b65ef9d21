package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"club/internal/engine/engines"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/verify"
)

// Run is a variant as it was started, and its last gate. The zero value is none.
type Run struct {
	Variant variant.Variant
	Link    topology.Link
	Running bool
	// Checks is empty if it has not been through the gate.
	Checks []verify.Check
	Gated  time.Time
	// FromHistory is whether its container is gone, so that Variant is what the
	// same command would start today. Edited is whether that may have changed.
	FromHistory, Edited bool
}

// Passed reports whether it has been through the gate, and no check failed.
func (r Run) Passed() bool {
	failed := slices.ContainsFunc(r.Checks, func(c verify.Check) bool { return c.Result == verify.Fail })
	return len(r.Checks) > 0 && !failed
}

func (r Run) variant(w Writer) Section {
	v := r.Variant
	if v.Name == "" {
		return Section{"Variant", "None is running, and none has been through the gate.\n"}
	}
	traits, _ := engines.Of(v).Traits(v) // what cannot be read is left out
	state := "not running"
	if r.Running {
		state = "running"
	}
	var shape []string
	add := func(noun string, n int) {
		if n > 0 {
			shape = append(shape, fmt.Sprintf("%s %d", noun, n))
		}
	}
	add("cards", v.GPUs.Count)
	add("context", traits.Context)
	add("streams", traits.Streams)
	return Section{"Variant", facts(
		Row{"Name", w.Plain(v.Name + ", " + state)},
		Row{"Extends", w.Plain(v.Extends)},
		Row{"Image", w.Plain(v.Image)},
		Row{"Model", w.Plain(v.Model)},
		Row{"Shape", Escape(strings.Join(shape, ", "))},
		Row{"Link", Escape(string(r.Link))},
		Row{"Patches", w.Plain(strings.Join(v.Patches, ", "))},
	)}
}

// Verdict says in a sentence or two how the gate went.
func (r Run) Verdict() string {
	if len(r.Checks) == 0 {
		return "There is no gate result on this rig."
	}
	verdict := "Failed"
	if r.Passed() {
		verdict = "Passed"
	}
	verdict += " on " + r.Gated.UTC().Format(time.DateOnly) + "."
	switch {
	case r.Edited:
		verdict += " Its files have changed since, so that may have been with other settings."
	case r.FromHistory:
		verdict += " That container is gone, so its settings are taken from today's files."
	}
	return verdict
}

func (r Run) gate(w Writer) Section {
	text := r.Verdict() + "\n"
	var rows []Row
	for _, check := range r.Checks {
		rows = append(rows, Row{Escape(check.Name), Escape(string(check.Result)), w.Plain(check.Detail)})
	}
	if rows != nil {
		text += "\n" + Table(Row{"Check", "Result", "Detail"}, rows)
	}
	return Section{"Gate", text}
}
