package cli

import (
	"github.com/spf13/cobra"

	"club/internal/doctor"
)

func (a *app) doctor() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the driver, Docker, disks, links and memory, with a remedy for each",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			planner, err := a.planner()
			if err != nil {
				return err
			}
			s, dockerErr := a.switcher(cmd.Context())
			report := doctor.Examine(doctor.Observe(cmd.Context(), planner, s, dockerErr))
			a.ui.Doctor(report)
			return failedUnless(report.OK)
		},
	}
	a.addRigFlag(cmd)
	return cmd
}
