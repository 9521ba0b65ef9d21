package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"club/internal/remedy"
)

func (a *app) edit() *cobra.Command {
	return &cobra.Command{
		Use:               "edit NAME",
		Short:             "Open one of your variants in your editor, then lint it",
		Args:              arguments(1, 1),
		ValidArgsFunction: a.completeVariant,
		RunE: func(cmd *cobra.Command, args []string) error {
			planner, err := a.planner()
			if err != nil {
				return err
			}
			path, err := planner.Registry.Path(args[0])
			if err != nil {
				return err
			}
			a.installSchema()
			// Ctrl-C belongs to the editor, which may hold unsaved work.
			a.signals.shielded.Store(true)
			ctx := context.WithoutCancel(cmd.Context())
			if err := runEditor(ctx, path); err != nil {
				return err
			}
			return a.lintAll(ctx, args, false)
		},
	}
}

func runEditor(ctx context.Context, path string) error {
	nano, _ := exec.LookPath("nano")
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), nano, "vi")
	// As for git, the setting may hold flags.
	cmd := exec.CommandContext(ctx, "sh", "-c", editor+` "$@"`, "sh", path)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		err = fmt.Errorf("the editor %s failed: %w", editor, err)
		return remedy.Attach(err, "set EDITOR to another, or open %s yourself", path)
	}
	return nil
}
