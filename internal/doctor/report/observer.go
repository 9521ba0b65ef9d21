package report

import (
	"context"
	"os"
	"regexp"
	"slices"
	"time"

	"club/internal/docker"
	"club/internal/doctor/redact"
	"club/internal/launch"
	"club/internal/switcher/state"
	"club/internal/variant"
)

// Observer gathers what a report tells. It only reads.
type Observer struct {
	Planner     *launch.Planner
	State       state.Store
	RigFromFile bool
	// Benchmark returns the section on what was measured of a variant, if any.
	Benchmark func(Writer, variant.Variant) []Section

	machine    Machine
	containers []docker.Listing
}

// A report is wanted most when Docker hangs.
const dockerTimeout = 5 * time.Second

// Observe asks the system, the driver and Docker. Whichever fails is reported so.
func (o *Observer) Observe(ctx context.Context) {
	o.machine = Machine{System: ReadSystem(os.DirFS("/")), RigFromFile: o.RigFromFile}
	o.machine.Rig, o.machine.RigErr = o.Planner.Rig(ctx)
	o.machine.DockerErr = o.askDocker(ctx)
}

func (o *Observer) askDocker(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, dockerTimeout)
	defer cancel()
	client, err := docker.Connect(ctx)
	if err != nil {
		return err
	}
	defer client.Close()
	o.machine.Docker, err = client.Info(ctx)
	if err != nil {
		return err
	}
	o.containers, err = client.List(ctx)
	return err
}

// Report describes what Observe saw and a run, without what private knows. Both
// "club report" and "club share" use it.
func (o *Observer) Report(run Run, private redact.Redactor) Report {
	w := Writer{private.With(o.Private(run.Variant))}
	return New(w, o.machine, run, o.Benchmark(w, run.Variant)...)
}

// Current returns what runs in the planner's slot, or else what was last gated there.
func (o *Observer) Current() Run {
	for _, c := range o.containers {
		if run, ours := o.runOf(c); ours && c.Running && c.Labels[launch.SlotLabel] == string(o.Planner.Slot) {
			return run
		}
	}
	return o.fromHistory(func(entry state.Switch) bool { return entry.Slot == o.Planner.Slot })
}

// LastGated returns a variant's latest run through the gate, in any slot.
func (o *Observer) LastGated(name string) Run {
	last := o.fromHistory(func(entry state.Switch) bool { return entry.Variant == name })
	for _, c := range o.containers {
		if run, _ := o.runOf(c); run.Variant.Name == name && run.Gated.After(last.Gated) {
			last = run
		}
	}
	return last
}

func (o *Observer) runOf(c docker.Listing) (Run, bool) {
	identity, ours := launch.Identify(c.Labels)
	gate, _ := o.State.Gate(c.ID)
	run := Run{Variant: identity.Variant, Link: identity.Link, Running: c.Running}
	run.Checks, run.Gated = gate.Report.Checks, gate.Time
	return run, ours
}

func (o *Observer) fromHistory(matches func(state.Switch) bool) Run {
	for entry, err := range o.State.History() {
		if err != nil || len(entry.Checks) == 0 || !matches(entry) {
			continue
		}
		v, err := o.Planner.Registry.Resolve(entry.Request.Variant, o.Planner.Settings, entry.Request.Overrides)
		v.Name = entry.Variant
		edited := err != nil || editedSince(v, entry.Time)
		return Run{Variant: v, Checks: entry.Checks, Gated: entry.Time, FromHistory: true, Edited: edited}
	}
	return Run{}
}

func editedSince(v variant.Variant, then time.Time) bool {
	return slices.ContainsFunc(Files(v), func(file string) bool {
		info, err := os.Stat(file)
		return err != nil || info.ModTime().After(then)
	})
}

var fileInOrigin = regexp.MustCompile(`^(?:\w+ \()?(/.*):\d+\)?$`)

// Files returns the user's files that gave a variant any of its values.
func Files(v variant.Variant) (files []string) {
	for _, value := range v.Values {
		if match := fileInOrigin.FindStringSubmatch(value.Origin); match != nil && !slices.Contains(files, match[1]) {
			files = append(files, match[1])
		}
	}
	return files
}
