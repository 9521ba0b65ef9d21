package cli

import "github.com/spf13/cobra"

func (a *app) status() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Aliases: []string{"ps"},
		Short:   "Show what runs, where, and whether it is verified",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := a.switcher(cmd.Context())
			if err != nil {
				return err
			}
			all, err := s.StatusOfAll(cmd.Context())
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("slot") {
				all = all[:1]
			}
			a.ui.Status(all[0], all[1:])
			return nil
		},
	}
}
