package cli

import (
	"github.com/spf13/cobra"
)

func (a *app) completeVariant(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	planner, err := a.planner()
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	// The shell offers files when no name matches.
	return planner.Registry.Names(), cobra.ShellCompDirectiveDefault
}
