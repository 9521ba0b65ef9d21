package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"club/internal/author"
	"club/internal/cli/ui"
	"club/internal/launch"
	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/weights"
)

func (a *app) newVariant() *cobra.Command {
	var from launch.Request
	var model, description string
	var fromRunning, force bool
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Write a variant of your own: what differs from another, or one for any model",
		Example: `  club new agents --from dual-nvlink --set max-model-len=142000 --set max-num-seqs=4
  club new agents --from-running
  club new gemma --model google/gemma-4-E4B-it`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			order := author.Order{Name: args[0], Description: description, Request: from}
			var draft author.Draft
			var err error
			if model != "" {
				draft, err = a.draftOfModel(ctx, order, model)
			} else {
				draft.File, err = a.derive(ctx, order, fromRunning)
			}
			if err != nil {
				return err
			}
			saved, err := a.save(ctx, order.Name, draft.File, force)
			if err != nil {
				return err
			}
			saved.File, saved.Choices = string(draft.File), draft.Choices
			a.ui.Saved(saved)
			return failedUnless(author.OK(saved.Findings))
		},
	}
	a.addOverrideFlags(cmd, &from)
	a.addRigFlag(cmd)
	a.addEngineFlag(cmd)
	flags := cmd.Flags()
	flags.StringVar(&model, "model", "", "work it out from this `model`: ORG/REPO[:QUANT], a folder or a GGUF file")
	flags.StringSliceVar(&from.Allow, "allow", nil, "with --model: `fit` writes one that will not fit")
	flags.StringVar(&from.Variant, "from", "", "the `variant` to start from")
	flags.BoolVar(&fromRunning, "from-running", false, "start from what runs, with the overrides that it was given")
	flags.StringVar(&description, "description", "", "one `line` for club list")
	flags.BoolVar(&force, "force", false, "replace a variant of that name")
	cmd.MarkFlagsMutuallyExclusive("from", "from-running", "model")
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	_ = cmd.RegisterFlagCompletionFunc("from", a.completeVariants) // the flag exists
	return cmd
}

func (a *app) draftOfModel(ctx context.Context, order author.Order, model string) (author.Draft, error) {
	planner, err := a.planner()
	if err != nil {
		return author.Draft{}, err
	}
	order.Model, err = weights.ParseTyped(model)
	if err != nil {
		return author.Draft{}, err
	}
	return a.draft(ctx, author.Drafter{Planner: planner}, order)
}

// derive returns the file of a variant that extends another.
func (a *app) derive(ctx context.Context, order author.Order, running bool) ([]byte, error) {
	from := order.Request
	if running {
		s, err := a.switcher(ctx)
		if err != nil {
			return nil, err
		}
		identity, err := s.Identity(ctx)
		if err != nil {
			return nil, err
		}
		from.Variant, from.Overrides = identity.Request.Variant, identity.Request.Then(from.Overrides)
	}
	if from.Variant == "" {
		return nil, remedy.Attach(errors.New("there is no variant to start from"),
			"add --from with a name from club list, --from-running, or --model ORG/REPO")
	}
	planner, from, err := a.plannerFor(ctx, from)
	if err != nil {
		return nil, err
	}
	if from.Model != "" {
		err := fmt.Errorf("%s is a model, not a variant", from.Model)
		return nil, remedy.Attach(err, "write --model in place of --from")
	}
	return planner.Registry.Derive(order.Name, order.Description, from.Variant, from.Overrides)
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
