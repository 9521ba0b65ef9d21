package cli

import (
	"github.com/spf13/cobra"

	"club/internal/docker"
	"club/internal/doctor"
)

func (a *app) prune() *cobra.Command {
	var yes, dryRun bool
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove compile caches and kept logs that are not in use, asking first",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			store, err := a.store()
			if err != nil {
				return err
			}
			client, err := docker.Connect(cmd.Context())
			if err != nil {
				return err
			}
			unused, err := doctor.FindLeftovers(cmd.Context(), client, store)
			switch {
			case err != nil:
				return err
			case dryRun:
				a.ui.Prunable(unused)
				return nil
			case len(unused) > 0 && !yes && !a.ui.ConfirmPrune(cmd.Context(), unused):
				unused = nil
			}
			removed, err := doctor.RemoveLeftovers(cmd.Context(), client, unused)
			a.ui.Pruned(removed)
			return err
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only list what would be removed")
	return cmd
}
