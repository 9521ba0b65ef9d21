package watch

import (
	"context"
	"errors"
	"slices"
	"time"
)

// A slow driver must not hold up the engine's figures.
const cardsTimeout = 500 * time.Millisecond

// readCards keeps to the variant's own cards, if they are known.
func (s *Sampler) readCards(ctx context.Context, sample *Sample) {
	if s.options.Cards == nil || s.server.Probe == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, cardsTimeout)
	defer cancel()
	cards, err := s.options.Cards(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		sample.CardsError = "waiting for the NVIDIA driver"
	} else if err != nil {
		sample.CardsError = err.Error()
	}
	for _, card := range cards {
		if launch := s.server.Launch; launch == nil || slices.Contains(launch.Cards, card.UUID) {
			card.UUID = "" // recordings get shared
			sample.Cards = append(sample.Cards, card)
		}
	}
}
