package cli

import (
	"github.com/spf13/cobra"

	"club/internal/author"
)

func (a *app) schema() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a variant file, for your editor",
		Args:  arguments(0, 0),
		RunE:  func(*cobra.Command, []string) error { return a.ui.YAML(author.Schema()) },
	}
}
