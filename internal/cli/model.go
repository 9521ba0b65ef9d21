package cli

import (
	"context"
	"errors"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"club/internal/author"
	"club/internal/launch"
	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/variant"
	"club/internal/weights"
)

func (a *app) addEngineFlag(cmd *cobra.Command) {
	usage := "for a model, not a variant: serve it with `" + strings.Join(variant.EngineNames(), "|") + "`"
	cmd.Flags().StringVar(&a.engine, "engine", "", usage)
}

// draftFor turns a request that names a model into one for its variant. If the user has none yet,
// it puts a draft into the planner's registry, and returns that too.
func (a *app) draftFor(
	ctx context.Context, planner *launch.Planner, request launch.Request,
) (launch.Request, *author.Draft, error) {
	if !weights.NamesModel(request.Variant) || planner.Registry.Owns(request.Variant) {
		if a.engine != "" {
			return request, nil, remedy.Attach(errors.New("--engine goes with a model, and a variant has its own"),
				"leave it out, or name a model: club up ORG/REPO --engine %s", a.engine)
		}
		return request, nil, nil
	}
	model, err := weights.ParseTyped(request.Variant)
	if err != nil {
		return request, nil, err
	}
	drafter := author.Drafter{Planner: planner}
	name, saved := drafter.NameFor(model, a.engine)
	request.Variant = name
	if saved {
		words := append([]string{"club", "new", name, "--model", model.String(), "--force"}, request.Flags()...)
		if a.engine != "" {
			words = append(words, "--engine", a.engine)
		}
		anew := shellescape.QuoteCommand(words)
		a.ui.Report(progress.Note("this model has the variant " + name + " already; to decide it anew: " + anew))
		return request, nil, nil
	}
	request.Model = model.String()
	draft, err := a.draft(ctx, drafter, author.Order{Model: model, Name: name, Request: request})
	if err != nil {
		return request, nil, err
	}
	a.ui.Choices(draft)
	planner.Registry = planner.Registry.With(name, draft.File)
	return request, &draft, nil
}

func (a *app) draft(ctx context.Context, drafter author.Drafter, order author.Order) (author.Draft, error) {
	a.ui.Report(progress.Step{Title: "Reading " + order.Model.String()})
	order.Engine, order.Card = a.engine, a.card
	return drafter.Draft(ctx, order)
}

// keep saves the draft of a variant that has started. The server stands even if that fails.
func (a *app) keep(planner *launch.Planner, draft author.Draft) {
	// The planner's registry has the draft under that name already.
	path, err := planner.Registry.Save(draft.Name, append([]byte(author.Modeline), draft.File...), true)
	if err != nil {
		a.ui.Report(progress.Warning("it runs, but could not be saved as a variant: " + err.Error()))
		return
	}
	a.installSchema()
	a.ui.Report(progress.Note("this is now your variant " + draft.Name + ", in " + path))
}
