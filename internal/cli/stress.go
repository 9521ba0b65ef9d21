package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"club/internal/measure/stress"
	"club/internal/measure/workload"
)

func (a *app) stress() *cobra.Command {
	var subject subjectFlags
	var only []string
	cmd := &cobra.Command{
		Use:   "stress",
		Short: "Send the long and awkward requests that agents send",
		Long: "Send the long and awkward requests that agents send, scaled to the served context.\n" +
			"The last ones can kill an engine that is short of memory.\n\nThe probes, in order:\n  " +
			strings.Join(stress.Names(), "\n  "),
		Example: `  club stress
  club stress --url 127.0.0.1:8010 --only tool-result,needle-full`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			probes, err := stress.Select(only)
			if err != nil {
				return err
			}
			s, err := a.subject(ctx, subject)
			if err != nil {
				return err
			}
			report, err := stress.Run(ctx, s, probes, a.ui.Report)
			if err != nil {
				return a.exitIfServerFailed(ctx, err)
			}
			a.ui.Stress(report)
			if ctx.Err() != nil {
				return exitCode(exitInterrupted)
			}
			return failedUnless(report.OK)
		},
	}
	subject.add(cmd)
	cmd.Flags().StringSliceVar(&only, "only", nil, "run only these `probes`")
	names := cobra.FixedCompletions(stress.Names(), cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("only", names) // the flag exists
	return cmd
}

// subjectFlags choose the server that stress or soak loads.
type subjectFlags struct {
	serverFlags
	context int
}

func (f *subjectFlags) add(cmd *cobra.Command) {
	f.serverFlags.add(cmd)
	cmd.Flags().IntVar(&f.context, "context", 0, "scale the prompts to so many `tokens`, not to the served context")
}

func (a *app) subject(ctx context.Context, f subjectFlags) (*workload.Subject, error) {
	server, err := a.server(ctx, f.serverFlags)
	if err != nil {
		return nil, err
	}
	return workload.New(server, f.context, a.ui.Report)
}
