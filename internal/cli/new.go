package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"club/internal/author"
	"club/internal/cli/ui"
	"club/internal/launch"
	"club/internal/progress"
	"club/internal/remedy"
)

func (a *app) newVariant() *cobra.Command {
	var from launch.Request
	var description string
	var fromRunning, force bool
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Write a variant of your own: only what differs from another",
		Example: `  club new agents --from dual-nvlink --set max-model-len=142000 --set max-num-seqs=4
  club new agents --from-running`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			planner, from, err := a.parentFor(ctx, from, fromRunning)
			if err != nil {
				return err
			}
			file, err := planner.Registry.Derive(args[0], description, from.Variant, from.Overrides)
			if err != nil {
				return err
			}
			saved, err := a.save(ctx, args[0], file, force)
			if err != nil {
				return err
			}
			saved.File = string(file)
			a.ui.Saved(saved)
			return failedUnless(author.OK(saved.Findings))
		},
	}
	a.addOverrideFlags(cmd, &from)
	flags := cmd.Flags()
	flags.StringVar(&from.Variant, "from", "", "the `variant` to start from")
	flags.BoolVar(&fromRunning, "from-running", false, "start from what runs, with the overrides that it was given")
	flags.StringVar(&description, "description", "", "one `line` for club list")
	flags.BoolVar(&force, "force", false, "replace a variant of that name")
	cmd.MarkFlagsMutuallyExclusive("from", "from-running")
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	_ = cmd.RegisterFlagCompletionFunc("from", a.completeVariants) // the flag exists
	return cmd
}

func (a *app) parentFor(
	ctx context.Context, from launch.Request, running bool,
) (*launch.Planner, launch.Request, error) {
	if running {
		s, err := a.switcher(ctx)
		if err != nil {
			return nil, from, err
		}
		identity, err := s.Identity(ctx)
		if err != nil {
			return nil, from, err
		}
		from.Variant, from.Overrides = identity.Request.Variant, identity.Request.Then(from.Overrides)
	}
	if from.Variant == "" {
		return nil, from, remedy.Attach(errors.New("there is no variant to start from"),
			"add --from with a name from club list, or --from-running")
	}
	return a.plannerFor(ctx, from)
}

// save writes a variant into the user's folder, and lints it.
func (a *app) save(ctx context.Context, name string, file []byte, force bool) (ui.Saved, error) {
	planner, err := a.planner()
	if err != nil {
		return ui.Saved{}, err
	}
	path, err := planner.Registry.Save(name, append([]byte(author.Modeline), file...), force)
	if err != nil {
		return ui.Saved{}, err
	}
	a.installSchema()
	v, _ := planner.Registry.Plain(name) // it has just been saved
	a.warnOfUncheckedFlags(v)
	findings := author.Linter{Planner: planner}.Check(ctx, name, false)
	return ui.Saved{Name: name, Path: path, Findings: append([]author.Finding{}, findings...)}, nil
}

func (a *app) installSchema() {
	folders, _ := a.folders() // the planner needed them
	if err := author.InstallSchema(folders.Config); err != nil {
		a.ui.Report(progress.Warning("your editor will offer no completion: " + err.Error()))
	}
}
