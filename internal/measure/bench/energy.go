package bench

import (
	"context"

	"club/internal/topology"
)

var power = quantity{"power", "W", true, func(r round) (float64, bool) {
	return r.energy.Watts(), r.energy.Joules > 0
}}

// efficiency counts the tokens that a kind of shape is about.
func efficiency(k kind) quantity {
	tokens := round.written
	if k == prefill {
		tokens = round.read
	}
	return quantity{"efficiency", "tok/J", false, func(r round) (float64, bool) {
		return float64(tokens(r)) / r.energy.Joules, r.energy.Joules > 0
	}}
}

// metered does work, and returns the energy that the server's cards used meanwhile, if that is known.
func (b *benchmark) metered(ctx context.Context, work func()) topology.Energy {
	if b.meter == nil {
		work()
		return topology.Energy{}
	}
	energy, err := b.meter.Meter(ctx, b.run.Cards, work)
	switch {
	case ctx.Err() != nil: // the round does not count
	case err != nil:
		b.note("a round gave no efficiency or power: %v", err)
	case b.server.Launch == nil && len(b.run.Cards) > 1:
		b.note("efficiency and power are of all %d cards here, whichever the server uses", len(b.run.Cards))
	}
	return energy
}
