package bench

import (
	"context"
	"time"

	"club/internal/measure"
	"club/internal/openai"
)

// askTimeout is for questions that take the engine no work.
const askTimeout = 10 * time.Second

// drafting is how speculative decoding fared in one reply. It is zero if there was none.
type drafting struct {
	length float64
	// byPosition holds the share of drafts that were accepted at each place.
	byPosition []float64
}

// counters is nil if the server has none.
func (b *benchmark) counters(ctx context.Context) *openai.Metrics {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	metrics, err := b.server.Client.Metrics(ctx)
	if err != nil {
		return nil
	}
	return &metrics
}

func (b *benchmark) draftingSince(ctx context.Context, before *openai.Metrics, reply measure.Timing) drafting {
	if own := reply.Timings; own != nil {
		if own.Drafted <= 0 || own.Accepted < 0 || own.Predicted <= own.Accepted {
			return drafting{}
		}
		// llama.cpp does not count drafts, but each step yields one token that was not drafted.
		return drafting{length: float64(own.Predicted) / float64(own.Predicted-own.Accepted)}
	}
	if before == nil {
		b.note("the server's /metrics cannot be read, so acceptance is not known")
		return drafting{}
	}
	after := b.counters(ctx)
	if after == nil {
		return drafting{}
	}
	return draftingBetween(*before, *after)
}

func draftingBetween(before, after openai.Metrics) drafting {
	from, _ := before.Speculation()
	to, _ := after.Speculation()
	drafts, accepted := float64(to.Drafts-from.Drafts), float64(to.AcceptedTokens-from.AcceptedTokens)
	if drafts <= 0 || accepted < 0 {
		return drafting{}
	}
	d := drafting{length: 1 + accepted/drafts}
	if earlier, later := before.AcceptedByPosition(), after.AcceptedByPosition(); len(earlier) == len(later) {
		for position := range later {
			d.byPosition = append(d.byPosition, (later[position]-earlier[position])/drafts)
		}
	}
	return d
}
