package cli

import (
	"context"
	"errors"
	"strings"

	"club/internal/measure"
	"club/internal/measure/bench"
	"club/internal/measure/results"
	"club/internal/remedy"
)

// sweep is "club bench --sweep".
func (a *app) sweep(ctx context.Context, flags serverFlags, options bench.Options, sweeps []string) error {
	switch {
	case flags.url != "":
		err := errors.New("--sweep restarts the server, which it cannot do to one at --url")
		return remedy.Attach(err, "leave --url out to sweep the running variant")
	case len(sweeps) > 1:
		return remedy.Attach(errors.New("a sweep varies one thing at a time"), "give --sweep once")
	}
	axis, err := bench.ParseAxis(sweeps[0])
	if err != nil {
		return err
	}
	store, err := a.resultFolder()
	if err != nil {
		return err
	}
	s, err := a.launcher(ctx)
	if err != nil {
		return err
	}
	sweep := bench.Sweep{
		Axis: axis, Switcher: s,
		Open: func(ctx context.Context) (*measure.Server, error) {
			return measure.OpenSlot(ctx, s, flags.apiKey, flags.model)
		},
		Measure: func(ctx context.Context, server *measure.Server) results.Run {
			return bench.Run(ctx, server, options, a.ui.Report)
		},
		Keep: func(run *results.Run) {
			run.Label = strings.TrimSpace(options.Label + " " + run.Label)
			a.keepRun(store, run)
		},
	}
	if err := sweep.Prepare(ctx); err != nil {
		return err
	}
	a.signals.shield()
	runs, err := sweep.Run(ctx)
	a.ui.Swept(runs, err)
	if err != nil {
		return exitCode(exitNotServing)
	}
	return benchExit(ctx, runs...)
}
