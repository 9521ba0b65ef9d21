package launch

import (
	"context"
	"errors"
	"slices"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/topology"
	"club/internal/variant"
)

// Offer is one variant of the registry, and whether the rig can run it.
type Offer struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Aliases     []string `json:"aliases,omitempty"`
	Status      string   `json:"status,omitempty"`
	BuiltIn     bool     `json:"built_in"`
	Engine      string   `json:"engine,omitempty"`
	Cards       int      `json:"cards"`
	Context     int      `json:"context,omitempty"`
	Streams     int      `json:"streams,omitempty"`
	Port        int      `json:"port,omitempty"`
	Runnable    bool     `json:"runnable"`
	// HasWeights is whether a runnable variant's model is on this machine.
	HasWeights bool `json:"has_weights,omitempty"`
	Parked     bool `json:"parked,omitempty"`
	// Reason says why it is not runnable: the rig, or a fault in its file.
	Reason string `json:"reason,omitempty"`
}

// Survey lists every variant. A broken file or driver is a reason in the list;
// the error is the driver's, for the caller to warn of.
func (p *Planner) Survey(ctx context.Context) ([]Offer, error) {
	rig, rigErr := p.Rig(ctx)
	parked := p.Host(ctx).Parked
	var offers []Offer
	for _, name := range p.Registry.Names() {
		v, err := p.Registry.Resolve(name, p.Settings, variant.Overrides{})
		var traits engine.Traits
		if err == nil {
			traits, err = engines.Of(v).Traits(v)
		}
		switch {
		case err != nil || v.GPUs.Count == 0:
		case rigErr != nil:
			err = errors.New("needs cards, whose driver does not work")
		default:
			_, err = topology.Place(rig, NeedOf(v, nil))
		}
		offer := Offer{
			Name: name, Description: v.Description, Aliases: v.Aliases,
			Status: v.Status, BuiltIn: v.BuiltIn, Engine: v.Engine,
			Cards: v.GPUs.Count, Context: traits.Context, Streams: traits.Streams, Port: v.Port, Runnable: err == nil,
			Parked: slices.Contains(parked, name),
		}
		if err != nil {
			offer.Reason = err.Error()
		} else {
			offer.HasWeights = p.hasWeights(v)
		}
		offers = append(offers, offer)
	}
	return offers, rigErr
}

func (p *Planner) hasWeights(v variant.Variant) bool {
	all, err := WeightsOf(v, p.Store)
	return err == nil && !slices.ContainsFunc(all, func(w Weights) bool { return !w.Present && !w.Optional })
}
