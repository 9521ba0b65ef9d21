package cli

import (
	"context"

	"github.com/spf13/cobra"

	"club/internal/author"
)

func (a *app) lint() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:               "lint [FILE|NAME...]",
		Short:             "Check variants for mistakes; with no argument, all of them",
		ValidArgsFunction: a.completeVariants,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.lintAll(cmd.Context(), args, strict)
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "hold them to the standard of a contribution")
	return cmd
}

func (a *app) lintAll(ctx context.Context, refs []string, strict bool) error {
	planner, err := a.planner()
	if err != nil {
		return err
	}
	checked, findings := author.Linter{Planner: planner}.CheckAll(ctx, refs, strict)
	if err := ctx.Err(); err != nil {
		return err
	}
	a.ui.Lint(checked, findings)
	return failedUnless(author.OK(findings))
}
