package bench

import (
	"context"
	"time"

	"club/internal/engine/monitor"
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

// followDrafts reads the engine's counters. Its result tells how a reply that came since has fared.
func (b *benchmark) followDrafts(ctx context.Context) func(measure.Timing) drafting {
	before, err := monitor.Read(ctx, b.server.Client, askTimeout)
	return func(reply measure.Timing) drafting {
		switch {
		case reply.Timings != nil && reply.Timings.Predicted <= reply.Timings.Accepted:
			return drafting{}
		case reply.Timings != nil:
			return draftingOf(reply.Timings.Speculation(), nil, nil)
		case err != nil:
			b.note("the server's /metrics cannot be read, so acceptance is not known")
			return drafting{}
		}
		after, _ := monitor.Read(ctx, b.server.Client, askTimeout) // without it, no drafts show
		from, _ := before.Speculation()
		to, _ := after.Speculation()
		return draftingOf(to.Since(from), before.AcceptedAt, after.AcceptedAt)
	}
}

func draftingOf(work openai.Speculation, before, after map[int]float64) drafting {
	if work.Drafts <= 0 || work.AcceptedTokens < 0 {
		return drafting{}
	}
	d := drafting{length: work.Length()}
	if len(before) == len(after) {
		for position := range len(after) {
			d.byPosition = append(d.byPosition, (after[position]-before[position])/float64(work.Drafts))
		}
	}
	return d
}
