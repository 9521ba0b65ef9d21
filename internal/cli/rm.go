package cli

import (
	"github.com/spf13/cobra"

	"club/internal/author"
)

func (a *app) remove() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:               "rm NAME",
		Aliases:           []string{"remove"},
		Short:             "Remove one of your variants; its weights stay",
		Args:              arguments(1, 1),
		ValidArgsFunction: a.completeOwnVariant,
		RunE: func(cmd *cobra.Command, args []string) error {
			planner, err := a.planner()
			if err != nil {
				return err
			}
			_, containers := askDockerIfAny(cmd.Context())
			removed, err := author.Remove(planner, containers, args[0], force)
			if err == nil {
				a.ui.Removed(removed)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "even if it runs, is parked, or is the parent of others")
	return cmd
}

func (a *app) completeOwnVariant(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	planner, err := a.planner()
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return planner.Registry.OwnNames(), cobra.ShellCompDirectiveNoFileComp
}
