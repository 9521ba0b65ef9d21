package cli

import (
	"github.com/spf13/cobra"

	"club/internal/launch"
)

func (a *app) show() *cobra.Command {
	var request launch.Request
	var nameOnly bool
	cmd := &cobra.Command{
		Use:   "show [VARIANT]",
		Short: "Show a variant's values, and where each comes from",
		Args:  arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			planner, request, err := a.plannerFor(cmd.Context(), withVariant(request, args))
			if err != nil {
				return err
			}
			v, err := planner.Resolve(cmd.Context(), request)
			switch {
			case err != nil:
			case nameOnly:
				a.ui.Name(v.Name)
			default:
				a.ui.Variant(v)
			}
			return err
		},
	}
	a.addRequestFlags(cmd, &request)
	cmd.Flags().BoolVar(&nameOnly, "name", false,
		`print only the name; with no VARIANT, the one that "club up" would start`)
	return cmd
}
