package bench

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"club/internal/measure"
	"club/internal/measure/results"
	"club/internal/remedy"
	"club/internal/switcher"
)

// NotStarted is the failure of a sweep's value that did not boot or pass the gate.
const NotStarted measure.Cause = "not-started"

// Sweep measures the running variant once for each value of an axis.
type Sweep struct {
	Axis
	Switcher *switcher.Switcher
	// Options say what to measure, and APIKey and Model may say how to reach it.
	Options       Options
	APIKey, Model string
	// Keep stores a run as soon as it ends.
	Keep func(*results.Run)

	original  *measure.Server
	switching switcher.Options
}

// Prepare changes nothing. It refuses a sweep with a value that cannot be launched.
func (s *Sweep) Prepare(ctx context.Context) (err error) {
	s.original, err = measure.OpenSlot(ctx, s.Switcher, s.APIKey, s.Model)
	if err != nil {
		return err
	}
	if s.original.Launch == nil {
		err := errors.New("club did not start this server, so it cannot start it with other values")
		return remedy.Attach(err, "start a variant with: %s", s.Switcher.Slot.Command("up"))
	}
	if err := s.original.RequireChat(); err != nil {
		return err
	}
	status, err := s.Switcher.Status(ctx)
	if err != nil {
		return err
	}
	s.switching = switcher.Options{Drain: switcher.DefaultDrainTimeout, NoVerify: status.State == switcher.Unverified}

	s.Switcher.Report.Step("Checking each value")
	request, previewer := s.original.Launch.Request, s.Switcher.Previewer()
	preview, err := previewer.Preview(ctx, request, s.switching)
	if err != nil {
		return fmt.Errorf("%s cannot be started again: %w", status.Variant, err)
	}
	if !preview.Unchanged {
		return remedy.Attach(fmt.Errorf(
			"the files or settings of %s have changed since it started, so a sweep would measure something else",
			status.Variant), "start it afresh first: %s", request.Command(s.Switcher.Slot))
	}
	for _, setting := range s.Settings() {
		if _, err := previewer.Preview(ctx, request.With(setting), s.switching); err != nil {
			return fmt.Errorf("%s: %w", setting, err)
		}
	}
	return nil
}

// Open follows Prepare. The caller closes the lab, which brings the original back.
func (s *Sweep) Open(ctx context.Context) (context.Context, *switcher.Lab, error) {
	return s.Switcher.OpenLab(ctx, "bench", s.switching)
}

// Run measures each value, until ctx ends.
func (s *Sweep) Run(ctx context.Context, lab *switcher.Lab) []results.Run {
	runs := []results.Run{}
	for _, setting := range s.Settings() {
		lab.Report.Step("Planning %s", setting)
		server, err := measure.OpenTrial(ctx, lab, s.original.Launch.Request.With(setting), s.APIKey, s.Model)
		if ctx.Err() != nil {
			break
		}
		var run results.Run
		if err == nil {
			run = Run(ctx, server, s.Options, lab.Report)
		} else {
			lab.Report.Warn("%s is left out: %v", setting, err)
			run = s.notStarted(err)
		}
		run.Label = strings.TrimSpace(s.Options.Label + " " + setting)
		s.Keep(&run)
		runs = append(runs, run)
		if run.Partial {
			break
		}
	}
	return runs
}

func (s *Sweep) notStarted(why error) results.Run {
	return results.Run{
		Time: time.Now(), Conditions: results.Conditions{URL: s.original.URL, Model: s.original.Model},
		Figures: []results.Figure{}, Failures: []results.Failure{{Cause: NotStarted, Error: why.Error()}},
	}
}
