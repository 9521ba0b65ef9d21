package launch

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/remedy"
	"club/internal/topology"
	"club/internal/variant"
)

// Offer is one variant of the registry, and whether the rig can run it.
type Offer struct {
	Name        string       `json:"name"`
	Description string       `json:"description"`
	Aliases     []string     `json:"aliases,omitempty"`
	Status      string       `json:"status,omitempty"`
	BuiltIn     bool         `json:"built_in"`
	Engine      string       `json:"engine,omitempty"`
	Cards       int          `json:"cards"`
	Context     int          `json:"context,omitempty"`
	Streams     int          `json:"streams,omitempty"`
	Port        int          `json:"port,omitempty"`
	Model       string       `json:"model,omitempty"`
	Task        variant.Task `json:"task,omitempty"`
	// Features are some of tools, reasoning, drafter and prefix-cache.
	Features []string `json:"features,omitempty"`
	Runnable bool     `json:"runnable"`
	// HasWeights is whether a runnable variant's model is on this machine.
	HasWeights bool `json:"has_weights,omitempty"`
	Parked     bool `json:"parked,omitempty"`
	// Reason says why it is not runnable: the rig, or what "club render" would refuse.
	Reason string `json:"reason,omitempty"`
}

// Survey lists every variant. A broken file or driver is a reason in the list;
// the error is the driver's, for the caller to warn of.
func (p *Planner) Survey(ctx context.Context) ([]Offer, error) {
	rig, rigErr := p.Rig(ctx)
	host := p.Host(ctx)
	host.Busy = nil // another slot's use of the cards is no fault of a variant
	planner := *p
	planner.Rig = func(context.Context) (topology.Rig, error) { return rig, rigErr }
	planner.Host = func(context.Context) Host { return host }
	return forEachVariant(p.Registry, func(name string) Offer { return planner.offer(ctx, name) }), rigErr
}

// forEachVariant asks about several variants at once, and returns the answers in the order of their names.
func forEachVariant[T any](registry *variant.Registry, ask func(name string) T) []T {
	const atOnce = 16
	names := registry.Names()
	answers := make([]T, len(names))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i, name := range names {
		group.Go(func() error {
			answers[i] = ask(name)
			return nil
		})
	}
	_ = group.Wait() // none fails
	return answers
}

func (p *Planner) offer(ctx context.Context, name string) Offer {
	v, err := p.Registry.Resolve(name, p.Settings, variant.Overrides{})
	offer := Offer{
		Name: name, Description: v.Description, Aliases: v.Aliases, Status: v.Status, BuiltIn: v.BuiltIn,
		Engine: v.Engine, Cards: v.GPUs.Count, Port: v.Port, Model: v.Model,
		Parked: slices.Contains(p.Host(ctx).Parked, name),
	}
	if err == nil {
		traits, _ := engines.Of(v).Traits(v) // the plan has the error
		offer.Context, offer.Streams, offer.Features = traits.Context, traits.Streams, features(traits)
		offer.Task = traits.Task
		err = p.whyNotRunnable(ctx, v)
	}
	if err != nil {
		offer.Reason = remedy.Problems(err)[0].Text
		return offer
	}
	offer.Runnable, offer.HasWeights = true, p.hasWeights(v)
	return offer
}

// whyNotRunnable plans a variant. It tries the rig first, whose reasons are the shortest.
func (p *Planner) whyNotRunnable(ctx context.Context, v variant.Variant) error {
	if v.GPUs.Count > 0 {
		rig, err := p.Rig(ctx)
		if err != nil {
			return errors.New("needs cards, whose driver does not work")
		}
		if _, err := topology.Place(rig, NeedOf(v, nil)); err != nil {
			return err
		}
	}
	l, err := p.Plan(ctx, Request{Variant: v.Name})
	if err != nil {
		return err
	}
	return l.Err()
}

func features(t engine.Traits) (names []string) {
	for _, feature := range []struct {
		name string
		has  bool
	}{{"tools", t.Tools}, {"reasoning", t.Reasoning}, {"drafter", t.Speculative}, {"prefix-cache", t.PrefixCache}} {
		if feature.has {
			names = append(names, feature.name)
		}
	}
	return names
}

func (p *Planner) hasWeights(v variant.Variant) bool {
	all, err := WeightsOf(v, p.Store)
	return err == nil && !slices.ContainsFunc(all, func(w Weights) bool { return !w.Present && !w.Optional })
}
