package cli

import (
	"github.com/spf13/cobra"

	"club/internal/cli/version"
)

func (a *app) showVersion() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Show which build of club this is",
		Args:  arguments(0, 0),
		Run:   func(*cobra.Command, []string) { a.ui.Version(version.Current()) },
	}
}

// addVersionFlag makes "club --version" another spelling of "club version".
// Cobra's own flag would ignore --json.
func (a *app) addVersionFlag(root *cobra.Command) {
	asked := root.Flags().Bool("version", false, "show which build of club this is")
	otherwise := root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if !*asked {
			return otherwise(cmd, args)
		}
		a.ui.Version(version.Current())
		return nil
	}
}
