package cli

import (
	"github.com/spf13/cobra"

	"club/internal/docker"
	"club/internal/switcher"
)

func (a *app) logs() *cobra.Command {
	var options docker.LogOptions
	var failed bool
	cmd := &cobra.Command{
		Use:   "logs",
		Short: "Print the engine's log",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if failed {
				store, err := a.store()
				if err != nil {
					return err
				}
				return switcher.FailedLog(store, a.slot, options.Tail, a.ui.LogLine)
			}
			s, err := a.switcher(cmd.Context())
			if err != nil {
				return err
			}
			err = s.Logs(cmd.Context(), options, a.ui.LogLine)
			if cmd.Context().Err() == nil {
				return err
			}
			return nil // Ctrl-C is how one stops following
		},
	}
	cmd.Flags().BoolVarP(&options.Follow, "follow", "f", false, "go on printing as the engine writes")
	cmd.Flags().IntVarP(&options.Tail, "tail", "n", 0, "print only the last `N` lines")
	cmd.Flags().BoolVar(&failed, "failed", false, "print the log of the last boot that failed")
	return cmd
}
