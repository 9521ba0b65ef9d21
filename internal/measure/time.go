package measure

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"club/internal/openai"
)

// Timing is one streamed reply and how long it took.
type Timing struct {
	openai.Reply
	Sent time.Time
	// TTFT runs from sending to the first text of any kind; it is 0 if none came.
	TTFT, Wall time.Duration
	// Deltas counts the pieces that the text came in.
	Deltas int
}

// Time streams a request to the server's model. Unless ctx has ended, an error is
// a FailureError. With NoUsage the timing is whole, but has no counts of tokens.
func (s *Server) Time(ctx context.Context, request openai.Request) (Timing, error) {
	request.Model = s.Model
	watched, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var own atomic.Int64
	go func() { stop(s.watch(watched, &own)) }()

	timing := Timing{Sent: time.Now()}
	reply, err := s.Client.Stream(watched, request, func(openai.Delta) {
		if s.deltas.Add(1); own.Add(1) == 1 {
			timing.TTFT = time.Since(timing.Sent)
		}
	})
	timing.Reply, timing.Wall, timing.Deltas = reply, time.Since(timing.Sent), int(own.Load())
	switch {
	case err != nil && watched.Err() != nil:
		return timing, context.Cause(watched)
	case err != nil:
		return timing, classify(err)
	case reply.Usage.CompletionTokens <= 0 && timing.TTFT > 0:
		return timing, FailureError{NoUsage, errors.New("the server does not say how many tokens it sent")}
	}
	return timing, nil
}

// watch returns once the engine has done nothing for anybody for s.Patience, or
// nothing for this request for ten times that. Waiting behind others is progress.
func (s *Server) watch(ctx context.Context, own *atomic.Int64) error {
	const looks, lostAfter = 4, 40
	type marks struct {
		own, all int64
		engine   float64
	}
	last := marks{all: s.deltas.Load()}
	for quiet, ignored := 0, 0; quiet < looks && ignored < lostAfter; quiet, ignored = quiet+1, ignored+1 {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(s.Patience / looks):
		}
		now := marks{own.Load(), s.deltas.Load(), last.engine}
		if now == last {
			look, cancel := context.WithTimeout(ctx, s.Patience/looks)
			if metrics, err := s.Client.Metrics(look); err == nil {
				now.engine, _ = metrics.Activity()
			}
			cancel()
		}
		if now != last {
			quiet = -1
		}
		if now.own != last.own {
			ignored = -1
		}
		last = now
	}
	return FailureError{Hung, fmt.Errorf("the request made no progress for %s", s.Patience)}
}
