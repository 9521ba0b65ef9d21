package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"club/internal/doctor/redact"
	"club/internal/doctor/report"
	"club/internal/measure/results"
	"club/internal/verify"
)

func (a *app) report() *cobra.Command {
	var output string
	var runGate, runBench, force bool
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Describe this rig and its last gate result, in Markdown that is fit to post",
		Example: `  club report
  club report --verify --bench --output report.md`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if output != "" {
				if err := report.CheckOutput(output, force); err != nil {
					return err
				}
			}
			passed, err := a.measureForReport(cmd.Context(), runGate, runBench)
			if err != nil {
				return err
			}
			observer, err := a.observer(cmd.Context())
			if err != nil {
				return err
			}
			page := observer.Report(observer.Current(), redact.Redactor{})
			if output != "" {
				if err := page.Save(output); err != nil {
					return err
				}
			}
			a.ui.RigReport(page, output)
			return failedUnless(passed)
		},
	}
	cmd.Flags().BoolVar(&runGate, "verify", false, "put the running variant through the gate first")
	cmd.Flags().BoolVar(&runBench, "bench", false, "run the benchmark first; without it, the last stored run is given")
	cmd.Flags().StringVar(&output, "output", "", "write the report to this `file`")
	cmd.Flags().BoolVar(&force, "force", false, "replace the file if it exists")
	a.addRigFlag(cmd)
	return cmd
}

// measureForReport leaves its results where the report finds them.
func (a *app) measureForReport(ctx context.Context, runGate, runBench bool) (passed bool, err error) {
	gate := verify.Report{OK: true}
	if runGate {
		gate, err = a.runGate(ctx, serverFlags{}, func(*verify.Target) {})
	}
	var run results.Run
	if runBench && err == nil && ctx.Err() == nil {
		run, err = a.runBench(ctx, serverFlags{})
	}
	return gate.OK && len(run.Failures) == 0, cmp.Or(err, ctx.Err())
}

// observer has looked at the machine.
func (a *app) observer(ctx context.Context) (*report.Observer, error) {
	planner, err := a.planner()
	if err != nil {
		return nil, err
	}
	store, _ := a.store() // the planner needed its folder
	observer := &report.Observer{
		Planner: planner, State: store, RigFromFile: a.rigFile != "", Benchmark: results.In(store.Dir).ReportSection,
	}
	observer.Observe(ctx)
	return observer, ctx.Err()
}
