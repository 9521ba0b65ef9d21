package cli

import (
	"github.com/spf13/cobra"

	"club/internal/launch"
	"club/internal/progress"
)

func (a *app) render() *cobra.Command {
	var request launch.Request
	cmd := &cobra.Command{
		Use:   "render [VARIANT]",
		Short: `Print the Compose file of what "club up" would start`,
		Example: `  club render dual > compose.yaml
  club render dual --rig rig.json`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			planner, request, err := a.plannerFor(cmd.Context(), withVariant(request, args))
			if err != nil {
				return err
			}
			l, err := planner.Plan(cmd.Context(), request)
			if err != nil {
				return err
			}
			for _, warning := range l.Warnings {
				a.ui.Report(progress.Warning(warning))
			}
			if err := l.Err(); err != nil {
				return err
			}
			return a.ui.YAML(l.File)
		},
	}
	a.addRequestFlags(cmd, &request)
	return cmd
}
