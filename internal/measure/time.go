package measure

import (
	"context"
	"sync/atomic"
	"time"

	"club/internal/engine/monitor"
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
	watchdog := monitor.Watchdog{
		Client: s.Client, FreezeAfter: s.FreezeAfter, LostAfter: 10 * s.FreezeAfter, Own: &own, All: &s.deltas,
	}
	go func() {
		if watchdog.Wait(watched) != monitor.Ended {
			stop(Hung.Errorf("the request made no progress for %s", s.FreezeAfter))
		}
	}()

	timing := Timing{Sent: time.Now()}
	reply, err := s.Client.Stream(watched, request, func(openai.Delta) {
		s.deltas.Add(1)
		if own.Add(1) == 1 {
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
		return timing, NoUsage.Errorf("the server does not say how many tokens it sent")
	}
	return timing, nil
}
