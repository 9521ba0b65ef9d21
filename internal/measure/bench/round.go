package bench

import (
	"context"
	"errors"
	"slices"
	"sync"

	"club/internal/measure"
	"club/internal/openai"
	"club/internal/topology"
)

// round is requests that were sent together, and all succeeded.
type round struct {
	timings    []measure.Timing
	drafting   drafting
	peakMemory topology.Bytes
}

// play makes a round, and reads what the engine and the cards did meanwhile.
func (b *benchmark) play(ctx context.Context, s shape, streams int) (r round, errs []error) {
	switch s.kind {
	case chat:
		drafts := b.followDrafts(ctx)
		r.timings, errs = b.send(ctx, s, streams)
		if len(errs) == 0 {
			r.drafting = drafts(r.timings[0])
		}
	default:
		peak := b.watchMemory(ctx)
		r.timings, errs = b.send(ctx, s, streams)
		r.peakMemory = peak()
	}
	return r, errs
}

// send makes requests at once. A final failure cuts the others short.
func (b *benchmark) send(ctx context.Context, s shape, streams int) ([]measure.Timing, []error) {
	requests := make([]openai.Request, streams)
	for i := range requests {
		requests[i] = s.request()
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	timings, errs := make([]measure.Timing, streams), make([]error, streams)
	var running sync.WaitGroup
	for i, request := range requests {
		running.Go(func() {
			timings[i], errs[i] = b.server.Time(ctx, request)
			if errs[i] == nil && timings[i].Deltas == 0 {
				errs[i] = measure.FailureError{Cause: measure.BadReply, Err: errors.New("the reply holds no text")}
			}
			if measure.Fatal(errs[i]) {
				cancel()
			}
		})
	}
	running.Wait()
	return timings, slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}
