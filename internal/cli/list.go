package cli

import (
	"github.com/spf13/cobra"

	"club/internal/progress"
)

func (a *app) list() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the variants, and which of them this rig can run",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			planner, err := a.planner()
			if err != nil {
				return err
			}
			offers, driverErr := planner.Survey(cmd.Context())
			a.ui.Variants(offers)
			if driverErr != nil {
				a.ui.Report(progress.Warning(driverErr.Error() + "; see: club doctor"))
			}
			return nil
		},
	}
	a.addRigFlag(cmd)
	return cmd
}
