package gateway

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"club/internal/launch"
)

// defaultModel always means what is running.
const defaultModel = "default"

// target is what a request's model name asks for.
type target struct {
	model string
	// variant must serve it; "" is any.
	variant string
	// rename is whether the request takes the model name of whichever engine serves it.
	rename bool
}

func (g *Gateway) targetOf(ctx context.Context, model string) (target, error) {
	_, last := g.supervisor.queue.upstreams()
	switch {
	case model == "" || model == defaultModel:
		return target{model: model, rename: true}, nil
	case last != nil && model == last.Variant && g.OnDemand:
		return target{model: model, variant: model, rename: true}, nil
	case last != nil && (model == last.Variant || slices.Contains(last.Models, model)):
		// The name was right when it came, so it stays right through a switch.
		return target{model: model, rename: true}, nil
	case !g.OnDemand:
		return target{model: model}, nil
	}
	offer, found := g.surveys.offer(ctx, model)
	switch {
	case !found:
		return target{model: model}, nil // such as a LoRA adapter; the engine knows
	case !offer.Runnable:
		return target{}, modelNotFound(offer.Name + " cannot run here: " + offer.Reason)
	case !offer.HasWeights:
		return target{}, modelNotFound(offer.Name + " is not downloaded; run: club pull " + offer.Name)
	}
	return target{model: model, variant: offer.Name, rename: true}, nil
}

// modelOn returns the name to put in the request, or "" to leave it.
func (t target) modelOn(u *upstream) string {
	if slices.Contains(u.Models, t.model) || !t.rename && t.model != u.Variant {
		return ""
	}
	return u.Model
}

func (g *Gateway) serveModels(w http.ResponseWriter, r *http.Request) {
	type model struct {
		ID      string `json:"id"`
		Object  string `json:"object"`
		Created int64  `json:"created"`
		OwnedBy string `json:"owned_by"`
		Context int    `json:"max_model_len,omitempty"`
	}
	var models []model
	add := func(id string, context int) {
		if !slices.ContainsFunc(models, func(m model) bool { return m.ID == id }) {
			models = append(models, model{ID: id, Object: "model", OwnedBy: "club", Context: context})
		}
	}
	backend := g.supervisor.queue.state().backend
	for _, name := range backend.Models {
		add(name, backend.Context)
	}
	add(defaultModel, backend.Context)
	if g.OnDemand {
		for _, offer := range g.surveys.get(r.Context()).Offers {
			if offer.Runnable && offer.HasWeights {
				add(offer.Name, offer.Context)
			}
		}
	}
	writeJSON(w, http.StatusOK, map[string]any{"object": "list", "data": models})
}

// surveyCache keeps requests from each asking the driver and reading every variant.
type surveyCache struct {
	slot Slot

	mu     sync.Mutex
	survey Survey
	taken  time.Time
}

func (c *surveyCache) get(ctx context.Context) Survey {
	const freshFor = 5 * time.Second
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.taken) > freshFor {
		if survey, err := c.slot.Survey(context.WithoutCancel(ctx)); err == nil {
			c.survey = survey
		}
		c.taken = time.Now()
	}
	return c.survey
}

// offer finds a registered variant by its name or an alias, never by a path.
func (c *surveyCache) offer(ctx context.Context, name string) (launch.Offer, bool) {
	for _, offer := range c.get(ctx).Offers {
		if offer.Name == name || slices.Contains(offer.Aliases, name) {
			return offer, true
		}
	}
	return launch.Offer{}, false
}
