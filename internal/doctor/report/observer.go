package report

import (
	"context"
	"os"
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
