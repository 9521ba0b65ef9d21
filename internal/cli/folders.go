package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"club/internal/remedy"
)

func (a *app) showFolders() *cobra.Command {
	return &cobra.Command{
		Use:   "folders [NAME]",
		Short: "Show where club keeps settings, variants, history and weights",
		Args:  arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			planner, err := a.planner()
			if err != nil {
				return err
			}
			own, _ := a.folders() // the planner needed them
			folders := map[string]string{
				"config": own.Config, "state": own.State, "cache": own.Cache,
				"models": planner.Store.ModelDir, "downloads": planner.Store.Cache,
			}
			switch {
			case len(args) == 0:
				a.ui.Folders(folders)
			case folders[args[0]] == "":
				return remedy.Attach(fmt.Errorf("there is no folder named %.60q", args[0]),
					"choose from %s", strings.Join(slices.Sorted(maps.Keys(folders)), ", "))
			default:
				a.ui.Name(folders[args[0]])
			}
			return nil
		},
	}
}
