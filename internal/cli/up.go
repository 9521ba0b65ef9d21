package cli

import (
	"github.com/spf13/cobra"

	"club/internal/launch"
	"club/internal/switcher"
	"club/internal/switcher/state"
)

func (a *app) up() *cobra.Command {
	return a.switchCommand(&cobra.Command{
		Use:     "up [VARIANT]",
		Aliases: []string{"start"},
		Short:   "Start a variant in place of what runs, and verify it",
		Long: `Start a variant in place of what runs, and put it through the gate. If it fails,
the previous variant comes back.

VARIANT is a name from "club list" or the path of a file. Without one, it is the
last variant that worked, or else the best one for this rig.`,
		Example: `  club up
  club up dual --set max-model-len=131072
  club up dual-turbo --dry-run`,
		Args: arguments(0, 1),
	})
}

func (a *app) switchTo() *cobra.Command {
	return a.switchCommand(&cobra.Command{
		Use:   "switch VARIANT",
		Short: `The same as up; "switch -" goes back to the variant before`,
		Example: `  club switch dual-turbo
  club switch dual-turbo --park
  club switch -`,
		Args: arguments(1, 1),
	})
}

func (a *app) switchCommand(cmd *cobra.Command) *cobra.Command {
	var request launch.Request
	var options switcher.Options
	var dryRun bool
	a.addRequestFlags(cmd, &request)
	flags := cmd.Flags()
	flags.BoolVar(&dryRun, "dry-run", false, "check everything and show what would change, but change nothing")
	flags.BoolVar(&options.NoVerify, "no-verify", false, "skip the gate; the variant then counts as unverified")
	flags.BoolVar(&options.KeepFailed, "keep-failed", false, "if it fails, leave it there to debug and do not go back")
	flags.BoolVar(&options.Adopt, "adopt", false, "replace another tool's container that is in the way")
	flags.BoolVar(&options.Restart, "restart", false, "replace the container even if nothing has changed")
	flags.BoolVar(&options.RetryParking, "retry-parking", false, "try the ways of parking again that have failed here")
	addDrainFlags(cmd, &options)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := a.launcher(cmd.Context())
		if err != nil {
			return err
		}
		if dryRun {
			preview, err := s.Preview(cmd.Context(), withVariant(request, args), options)
			if preview.Variant != "" {
				a.ui.Preview(preview)
			}
			return err
		}
		if a.ui.Interactive() {
			s.Confirm = a.ui.Confirm
		}
		a.signals.shield()
		result, err := s.Switch(cmd.Context(), withVariant(request, args), options)
		if err != nil && result.Outcome == state.Refused && cmd.Context().Err() != nil {
			err = errInterrupted
		}
		a.ui.Switched(result, err)
		return exitFor(result.Outcome, err)
	}
	return cmd
}

func addDrainFlags(cmd *cobra.Command, options *switcher.Options) {
	options.Drain = switcher.DefaultDrainTimeout
	cmd.Flags().Var(durationFlag{&options.Drain}, "drain", "how long running requests get to finish")
	now := cmd.Flags().Bool("now", false, "do not wait for running requests")
	cmd.PreRun = func(*cobra.Command, []string) {
		if *now {
			options.Drain = 0
		}
	}
}
