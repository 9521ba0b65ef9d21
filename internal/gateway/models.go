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

// wish is what a request's model name asks for.
type wish struct {
	model string
	// variant must serve it; "" is any.
	variant string
	// follows is whether it takes the name of whichever engine serves it.
	follows bool
}

func (g *Gateway) wishFor(ctx context.Context, model string) (wish, error) {
	_, last := g.door.engines()
	switch {
	case model == "" || model == defaultModel:
		return wish{model: model, follows: true}, nil
	case last != nil && model == last.Variant && g.OnDemand:
		return wish{model: model, variant: model, follows: true}, nil
	case last != nil && (model == last.Variant || slices.Contains(last.Models, model)):
		// The name was right when it came, so it stays right through a switch.
		return wish{model: model, follows: true}, nil
	case !g.OnDemand:
		return wish{model: model}, nil
	}
	offer, found := g.surveys.offer(ctx, model)
	switch {
	case !found:
		return wish{model: model}, nil // such as a LoRA adapter; the engine knows
	case !offer.Runnable:
		return wish{}, apiError{http.StatusNotFound, "model_not_found", offer.Name + " cannot run here: " + offer.Reason}
	case !offer.HasWeights:
		return wish{}, apiError{http.StatusNotFound, "model_not_found", offer.Name + " is not downloaded; run: club pull " + offer.Name}
	}
	return wish{model: model, variant: offer.Name, follows: true}, nil
}

// modelOn returns the name to put in the request, or "" to leave it.
func (w wish) modelOn(u *upstream) string {
	if slices.Contains(u.Models, w.model) || !w.follows && w.model != u.Variant {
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
	seen := g.door.state().seen
	for _, name := range seen.Models {
		add(name, seen.Context)
	}
	add(defaultModel, seen.Context)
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
	offers := c.get(ctx).Offers
	i := slices.IndexFunc(offers, func(o launch.Offer) bool { return o.Name == name || slices.Contains(o.Aliases, name) })
	if i < 0 {
		return launch.Offer{}, false
	}
	return offers[i], true
}
