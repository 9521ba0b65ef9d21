package cli

import (
	"time"

	"github.com/spf13/cobra"

	"club/internal/measure/soak"
)

// exitInconclusive keeps "club soak && …" from going on without a pass.
const exitInconclusive = 4

func (a *app) soak() *cobra.Command {
	var subject subjectFlags
	options := soak.Options{Duration: time.Hour}
	cmd := &cobra.Command{
		Use:   "soak",
		Short: "Keep the server busy for hours, and judge whether it held up",
		Long: `Keep the server busy with conversations that grow to 80% of its context, and watch
for errors, restarts, garbage, leaks and slowdown. Ctrl-C gives the result so far.

Exits with 0 for pass, 1 for fail and 4 for inconclusive.`,
		Example: "  club soak --duration 8h --streams 4 --output soak.json",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			if err := options.Check(); err != nil {
				return err
			}
			s, err := a.subject(ctx, subject)
			if err != nil {
				return err
			}
			report, err := soak.Run(ctx, s, options, a.ui.Report)
			if err != nil {
				return a.exitIfServerFailed(ctx, err)
			}
			a.ui.Soak(report)
			switch {
			case report.Verdict != soak.Inconclusive:
				return failedUnless(report.Verdict == soak.Pass)
			case report.State == soak.Interrupted:
				return exitCode(exitInterrupted)
			}
			return exitCode(exitInconclusive)
		},
	}
	subject.add(cmd)
	cmd.Flags().Var(durationFlag{&options.Duration}, "duration", "how long to go on, such as 30m or 8h")
	cmd.Flags().IntVar(&options.Streams, "streams", 4, "the `number` of conversations at a time")
	cmd.Flags().StringVar(&options.Output, "output", "", "keep the result so far in this JSON `file`")
	return cmd
}
