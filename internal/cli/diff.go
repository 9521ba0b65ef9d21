package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"club/internal/launch"
	"club/internal/variant"
)

func (a *app) diff() *cobra.Command {
	return &cobra.Command{
		Use:               "diff A B",
		Short:             "Compare two variants, with their parents and your settings applied",
		Args:              arguments(2, 2),
		ValidArgsFunction: a.completeVariants,
		RunE: func(cmd *cobra.Command, args []string) error {
			planner, err := a.planner()
			if err != nil {
				return err
			}
			first, firstErr := planner.Resolve(cmd.Context(), launch.Request{Variant: args[0]})
			second, secondErr := planner.Resolve(cmd.Context(), launch.Request{Variant: args[1]})
			if err := errors.Join(firstErr, secondErr); err != nil {
				return err
			}
			a.ui.Differences(first.Name, second.Name, variant.Compare(first, second))
			return nil
		},
	}
}
