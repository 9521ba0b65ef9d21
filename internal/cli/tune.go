package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"club/internal/cli/ui"
	"club/internal/launch"
	"club/internal/measure/bench"
	"club/internal/measure/results"
	"club/internal/measure/tune"
	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/variant"
)

// saveAs is where a winner is to be kept.
type saveAs struct {
	name  string
	force bool
}

func (a *app) tune() *cobra.Command {
	order := tune.Order{Budget: tune.DefaultBudget}
	var tries []string
	var save saveAs
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "tune [VARIANT] --for GOAL",
		Short: "Find the settings that are best on this rig, and still answer correctly",
		Long: `Try settings on a variant, each with a boot, the gate and a benchmark, and report the
best. The server is away meanwhile, and comes back as it was. After a stop, the same
command goes on from the trials that had ended.`,
		Example: `  club tune dual --for chat --dry-run
  club tune dual --for agents --budget 2h --save my-agents
  club tune --for batch --try max-num-seqs=8,16,32 --try kv-cache-dtype=auto,fp8_e4m3`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			order.Start = withVariant(order.Start, args)
			for _, text := range tries {
				axis, err := bench.ParseAxis("--try", text)
				if err != nil {
					return err
				}
				order.Try = append(order.Try, axis)
			}
			tuner, store, err := a.tuner(cmd.Context(), order, save)
			if err != nil {
				return err
			}
			plan, err := tuner.Prepare(cmd.Context())
			if err == nil && save.name != "" {
				err = tuner.CheckSaving(save.name)
			}
			if err != nil {
				return err
			}
			a.ui.TunePlan(plan, dryRun)
			if dryRun {
				return nil
			}
			return a.runTuner(cmd.Context(), tuner, store, save)
		},
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&order.Goal), "for", "", "the `goal`: "+strings.Join(tune.Goals(), ", "))
	flags.Var(durationFlag{&order.Budget}, "budget", "how long the server may be away")
	flags.StringArrayVar(&tries, "try", nil, "try the values of `ARG=a,b,c`, in place of the engine's own list")
	flags.IntVar(&order.Streams, "streams", 0, "how many agents, or requests of a batch, come at once")
	flags.StringVar(&save.name, "save", "", "keep the winner as a variant of this `name`")
	flags.BoolVar(&save.force, "force", false, "with --save, replace a variant of that name")
	flags.BoolVar(&order.Fresh, "fresh", false, "measure anew what an earlier search has measured")
	flags.BoolVar(&dryRun, "dry-run", false, "show the plan, and change nothing")
	flags.StringSliceVar(&order.Start.Allow, "allow", nil, "waive the refusal with this `name`")
	a.addOverrideFlags(cmd, &order.Start)
	a.addRigFlag(cmd)
	cmd.ValidArgsFunction = a.completeVariant
	goals := cobra.FixedCompletions(tune.Goals(), cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("for", goals) // the flag exists
	return cmd
}

func (a *app) tuner(ctx context.Context, order tune.Order, save saveAs) (*tune.Tuner, results.Store, error) {
	if err := order.Check(); err != nil {
		return nil, results.Store{}, err
	}
	store, err := a.resultFolder()
	if err != nil {
		return nil, store, err
	}
	s, err := a.launcher(ctx)
	if err != nil {
		return nil, store, err
	}
	switch {
	case save.name != "":
		err = s.Planner.Registry.CheckFree(save.name, save.force) // now, and not after an hour
	case save.force:
		err = remedy.Attach(errors.New("--force is for --save"), "add --save NAME, or leave it out")
	}
	a.moveToOwnSlot(s.Planner, order.Start)
	s.Slot = a.slot
	if a.ui.Interactive() {
		s.Confirm = a.ui.Confirm
	}
	return &tune.Tuner{
		Order: order, Switcher: s, Dir: filepath.Join(filepath.Dir(store.Dir), "tuning"),
		Keep: func(run *results.Run) { a.keepRun(store, run) },
	}, store, err
}

func (a *app) runTuner(ctx context.Context, tuner *tune.Tuner, store results.Store, save saveAs) error {
	a.signals.shield()
	searching, lab, err := tuner.Open(ctx)
	if err != nil {
		return err
	}
	report, failure := tuner.Run(searching, lab)
	notBack := lab.Close(ctx)

	tuned := ui.Tuned{Report: report, Restored: notBack == nil, WantsSaving: save.name != "", Fresh: tuner.Fresh}
	if status, _ := tuner.Switcher.Status(context.WithoutCancel(ctx)); !status.Since.IsZero() {
		tuned.Running = status.Variant
	}
	if report.Best != nil {
		winner := tuner.Start.With(report.Best.Set...)
		tuned.Command = winner.Command(a.slot)
		if save.name != "" {
			tuned.Saved, failure = a.saveWinner(context.WithoutCancel(ctx), tuner, report, store, save)
			a.warnIfOverridden(tuner.Switcher.Planner, tuned.Saved, winner)
		}
	}
	a.ui.Tuned(tuned, errors.Join(failure, notBack))
	switch {
	case notBack != nil:
		return exitCode(exitNotServing)
	case report.Ending == tune.Interrupted:
		return exitCode(exitInterrupted)
	}
	return failedUnless(failure == nil)
}

func (a *app) saveWinner(
	ctx context.Context, tuner *tune.Tuner, report tune.Report, store results.Store, save saveAs,
) (*ui.Saved, error) {
	file, err := tuner.Derive(save.name, report, store)
	if err != nil {
		return nil, err
	}
	saved, err := a.save(ctx, save.name, file, save.force)
	if err != nil {
		return nil, err
	}
	saved.File = string(file)
	return &saved, nil
}

// warnIfOverridden tells of a .env or an override.yaml that gives the saved variant other flags than the winner had.
func (a *app) warnIfOverridden(planner *launch.Planner, saved *ui.Saved, winner launch.Request) {
	if saved == nil {
		return
	}
	measured, _ := planner.Registry.Resolve(winner.Variant, planner.Settings, winner.Overrides) // it has booted
	registry := planner.Registry.With(saved.Name, []byte(saved.File))
	now, err := registry.Resolve(saved.Name, planner.Settings, variant.Overrides{})
	if err == nil && !reflect.DeepEqual(now.Args, measured.Args) {
		a.ui.Report(progress.Warning(fmt.Sprintf(
			"your settings or override.yaml give %s other flags than were measured; see: club show %[1]s", saved.Name)))
	}
}
