package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"club/internal/engine/monitor"
	"club/internal/openai"
)

// Listing models takes the engine no work.
const listingTimeout = 30 * time.Second

// reachable is check 1. It also settles the name, context and streams that the others use.
func (g *gate) reachable(ctx context.Context) (string, error) {
	client, err := openai.New(g.URL, g.APIKey)
	if err != nil {
		return "", err
	}
	g.client = client
	late := fmt.Errorf("/v1/models gave no answer in %s", listingTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, listingTimeout, late)
	defer cancel()
	models, err := g.client.Models(ctx)
	if refusal, ok := errors.AsType[*openai.StatusError](err); ok && refusal.Code == http.StatusUnauthorized {
		return "", fmt.Errorf("the API key is missing or wrong: %w", err)
	}
	if err != nil {
		return "", explain(ctx, err)
	}
	model, err := g.chooseModel(models)
	if err != nil {
		return "", err
	}
	g.model, g.props = model.ID, monitor.Props(ctx, g.client)
	model.Context = cmp.Or(g.props.Context, model.Context)
	if err := g.confirmContext(model.Context); err != nil {
		return "", err
	}
	g.Streams = cmp.Or(g.Streams, g.props.Streams, defaultStreams)
	g.Context = max(0, cmp.Or(g.Context, model.Context))
	detail := "serves " + g.client.Quote(g.model)
	if g.Context > 0 {
		detail += fmt.Sprintf(" with a context of %d tokens", model.Context)
	}
	return detail, nil
}

func (g *gate) chooseModel(models []openai.Model) (openai.Model, error) {
	listed := map[string]openai.Model{}
	var names []string
	for _, model := range models {
		for _, name := range append([]string{model.ID}, model.Aliases...) {
			if _, seen := listed[name]; name != "" && !seen {
				listed[name] = openai.Model{ID: name, Context: model.Context}
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return openai.Model{}, errors.New("/v1/models lists no model")
	}
	for _, planned := range g.Models {
		if _, ok := listed[planned]; !ok {
			return openai.Model{}, fmt.Errorf("the server lists %s and not %s; is another server at this address?",
				g.client.Quote(strings.Join(names, ", ")), g.client.Quote(planned))
		}
	}
	return listed[slices.Concat(g.Models, names)[0]], nil
}

func (g *gate) confirmContext(served int) error {
	switch {
	case g.Context == 0, served >= g.Context && served <= g.Context+g.props.ContextPadding:
		return nil
	case served == 0:
		return fmt.Errorf("the server does not state its context, so the planned %d tokens cannot be confirmed",
			g.Context)
	}
	return fmt.Errorf("the server's context is %d tokens a request, not the planned %d", served, g.Context)
}

// patches is check 2. Only the owner of the container can look inside it.
func (g *gate) patches() check {
	if g.Inspect == nil {
		return check{name: namePatches, exempt: "there is no container to inspect"}
	}
	return check{name: namePatches, parts: []part{g.inspect}}
}

func (g *gate) inspect(ctx context.Context) (string, error) {
	result, detail := g.Inspect(ctx)
	switch result {
	case Pass:
		return detail, nil
	case NotApplicable:
		return "", NotApplicableError(detail)
	default:
		return "", errors.New(detail)
	}
}
