package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"club/internal/measure/bench"
	"club/internal/measure/results"
	"club/internal/remedy"
)

func (a *app) bench() *cobra.Command {
	var server serverFlags
	var sweeps []string
	options := bench.Defaults()
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Measure how fast the running variant, or any server, reads and writes",
		Example: `  club bench
  club bench --shape narrative,code --label "250 W"
  club bench --streams 1,2,4,8
  club bench --shape session --streams 2,4
  club bench --streams 4 --sweep max-num-seqs=2,4,8
  club bench --sweep link=nvlink,pcie`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := options.Check(); err != nil {
				return err
			}
			if len(sweeps) > 0 {
				return a.sweep(cmd.Context(), server, options, sweeps)
			}
			run, err := a.measure(cmd.Context(), server, options)
			if err != nil {
				return err
			}
			a.ui.Bench(run)
			return benchExit(cmd.Context(), run)
		},
	}
	server.add(cmd)
	flags := cmd.Flags()
	flags.IntSliceVar(&options.Streams, "streams", nil,
		"make this many requests at once, such as `1,2,4,8`; in a session, this many agents")
	flags.StringArrayVar(&sweeps, "sweep", nil, "restart and measure for each value of `ARG=a,b,c`, then go back")
	flags.StringSliceVar(&options.Shapes, "shape", nil,
		"measure only these `shapes`: "+strings.Join(bench.ShapeNames(), ", "))
	flags.IntVar(&options.Warmups, "warmups", options.Warmups, "unmeasured runs of each prompt")
	flags.IntVar(&options.Runs, "runs", options.Runs, "measured runs of each prompt")
	flags.IntVar(&options.Rounds, "rounds", options.Rounds, "measured rounds at each number of streams")
	flags.IntVar(&options.PromptTokens, "prompt-tokens", 0,
		"the length of a padded prompt, in place of each shape's own")
	flags.IntVar(&options.MaxTokens, "max-tokens", 0, "the length of a reply, in place of each shape's own")
	flags.Float64Var(&options.Floor, "floor", options.Floor,
		"the knee is the most streams that each get this `rate`, in tokens a second")
	flags.StringVar(&options.Label, "label", "", "store the result under these `words`")
	shapes := cobra.FixedCompletions(bench.ShapeNames(), cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("shape", shapes) // the flag exists
	return cmd
}

// runBench takes and stores the default benchmark, and shows only its progress.
func (a *app) runBench(ctx context.Context, server serverFlags) (results.Run, error) {
	return a.measure(ctx, server, bench.Defaults())
}

func (a *app) measure(ctx context.Context, flags serverFlags, options bench.Options) (results.Run, error) {
	store, err := a.resultFolder()
	if err != nil {
		return results.Run{}, err
	}
	server, err := a.server(ctx, flags)
	if err != nil {
		return results.Run{}, err
	}
	run := bench.Run(ctx, server, options, a.ui.Report)
	a.keepRun(store, &run)
	return run, nil
}

// resultFolder makes the folder now, so that no benchmark is taken only to be lost.
func (a *app) resultFolder() (results.Store, error) {
	folders, err := a.folders()
	if err != nil {
		return results.Store{}, err
	}
	store := results.In(folders.State)
	if err := os.MkdirAll(store.Dir, 0o755); err != nil {
		err = fmt.Errorf("results cannot be stored: %w", err)
		return store, remedy.Attach(err, "make that folder writable, or set CLUB_HOME")
	}
	return store, nil
}

// keepRun stores a run that has something to say. If it cannot, the run has no ID.
func (a *app) keepRun(store results.Store, run *results.Run) {
	if len(run.Figures)+len(run.Failures) == 0 {
		return
	}
	if _, err := store.Save(run); err != nil {
		run.ID = ""
		a.ui.Error(fmt.Errorf("the result is shown, but not stored: %w", err))
	}
}

func benchExit(ctx context.Context, runs ...results.Run) error {
	if ctx.Err() != nil {
		return exitCode(exitInterrupted)
	}
	failed := func(run results.Run) bool { return len(run.Failures) > 0 || run.ID == "" }
	return failedUnless(!slices.ContainsFunc(runs, failed))
}

// sweep is "club bench --sweep".
func (a *app) sweep(ctx context.Context, flags serverFlags, options bench.Options, sweeps []string) error {
	switch {
	case flags.url != "":
		err := errors.New("--sweep restarts the server, which it cannot do to one at --url")
		return remedy.Attach(err, "leave --url out to sweep the running variant")
	case len(sweeps) > 1:
		return remedy.Attach(errors.New("a sweep varies one thing at a time"), "give --sweep once")
	}
	axis, err := bench.ParseAxis("--sweep", sweeps[0])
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
		Axis: axis, Switcher: s, Options: options, APIKey: flags.apiKey, Model: flags.model,
		Keep: func(run *results.Run) { a.keepRun(store, run) },
	}
	if err := sweep.Prepare(ctx); err != nil {
		return err
	}
	a.signals.shield()
	ctx, lab, err := sweep.Open(ctx)
	if err != nil {
		return err
	}
	runs := sweep.Run(ctx, lab)
	exit := benchExit(ctx, runs...)
	err = lab.Close(ctx)
	a.ui.Swept(runs, err)
	if err != nil {
		return exitCode(exitNotServing)
	}
	return exit
}
