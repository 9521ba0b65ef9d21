package cli

import (
	"github.com/spf13/cobra"

	"club/internal/author/share"
)

func (a *app) share() *cobra.Command {
	var options share.Options
	cmd := &cobra.Command{
		Use:   "share VARIANT",
		Short: "Make a folder that contributes your variant, without its private parts",
		Long: `Make a folder that contributes your variant: its file without the private
parts, a report on this rig with the last gate result, the text of a pull
request, and a patch. Nothing is sent anywhere.`,
		Example: `  club share my-agents
  club share my-agents --author "Ada Lovelace <ada@example.org>"`,
		Args:              arguments(1, 1),
		ValidArgsFunction: a.completeVariant,
		RunE: func(cmd *cobra.Command, args []string) error {
			observer, err := a.observer(cmd.Context())
			if err != nil {
				return err
			}
			options.Variant = args[0]
			result, err := share.Share(cmd.Context(), observer, options)
			if err != nil {
				return err
			}
			a.ui.Shared(result)
			return failedUnless(len(result.Problems) == 0)
		},
	}
	cmd.Flags().StringVar(&options.Output, "output", "", "write to this `folder`, not to share-VARIANT")
	cmd.Flags().BoolVar(&options.Force, "force", false, "write into the folder even if it holds files")
	cmd.Flags().StringVar(&options.Author, "author", "",
		"sign the patch as `\"Name <mail>\"`; by default it is anonymous")
	a.addRigFlag(cmd)
	return cmd
}
