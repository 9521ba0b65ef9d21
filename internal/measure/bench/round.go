package bench

import (
	"context"
	"slices"
	"sync"
	"time"

	"club/internal/measure"
	"club/internal/openai"
	"club/internal/topology"
)

// round is the requests of streams that started together, all of which succeeded.
type round struct {
	timings    []measure.Timing
	drafting   drafting
	peakMemory topology.Bytes
	energy     topology.Energy
	// cached is the share of the prompts that the prefix cache held, or nil.
	cached *float64
}

// runRound makes a round, and reads what the engine and the cards did meanwhile.
func (b *benchmark) runRound(ctx context.Context, s shape, streams int) (r round, errs []error) {
	switch s.kind {
	case chat:
		drafts := b.followDrafts(ctx)
		r, errs = b.send(ctx, s, streams)
		if len(errs) == 0 {
			r.drafting = drafts(r.timings[0])
		}
	case session:
		cached := b.followCache(ctx)
		r, errs = b.send(ctx, s, streams)
		if len(errs) == 0 {
			r.cached = cached(r)
		}
	default:
		peak := b.watchMemory(ctx)
		r, errs = b.send(ctx, s, streams)
		r.peakMemory = peak()
	}
	return r, errs
}

// send writes the prompts first, so that this is in neither their time nor their energy.
func (b *benchmark) send(ctx context.Context, s shape, streams int) (round, []error) {
	requests := make([]openai.Request, streams)
	for i := range requests {
		requests[i] = s.request()
	}
	var timings []measure.Timing
	var errs []error
	energy := b.metered(ctx, func() { timings, errs = b.together(ctx, s, requests) })
	return round{timings: timings, energy: energy}, errs
}

// together opens a stream with each request at once. A final failure cuts the others short.
func (b *benchmark) together(ctx context.Context, s shape, requests []openai.Request) ([]measure.Timing, []error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	timings, errs := make([][]measure.Timing, len(requests)), make([]error, len(requests))
	var running sync.WaitGroup
	for i, request := range requests {
		running.Go(func() {
			timings[i], errs[i] = b.converse(ctx, s, request)
			if measure.Fatal(errs[i]) {
				cancel()
			}
		})
	}
	running.Wait()
	return slices.Concat(timings...), slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}

// converse takes one stream's turns, each as soon as the last has ended.
func (b *benchmark) converse(ctx context.Context, s shape, request openai.Request) ([]measure.Timing, error) {
	timings := make([]measure.Timing, s.turns())
	for turn := range timings {
		if turn > 0 {
			request.Messages = append(request.Messages, s.nextTurn(timings[turn-1].Reply)...)
		}
		timing, err := b.server.Time(ctx, request)
		if err != nil {
			return nil, err
		}
		if timing.Deltas == 0 {
			return nil, measure.BadReply.Errorf("the reply holds no text")
		}
		timings[turn] = timing
	}
	return timings, nil
}

// No model writes one stream this fast: tokens that come so were held back on the way.
const fastestToken = 50 * time.Microsecond

func sent(t measure.Timing) time.Time      { return t.Sent }
func firstText(t measure.Timing) time.Time { return t.Sent.Add(t.TTFT) }
func finished(t measure.Timing) time.Time  { return t.Sent.Add(t.Wall) }

// streamed reports whether every reply came as it was written.
func (r round) streamed() bool {
	return !slices.ContainsFunc(r.timings, func(t measure.Timing) bool {
		return t.Deltas < 2 || (t.Wall-t.TTFT)/time.Duration(t.Usage.CompletionTokens) < fastestToken
	})
}

func (r round) read() (tokens int) {
	for _, t := range r.timings {
		tokens += t.Usage.PromptTokens
	}
	return tokens
}

func (r round) written() (tokens int) {
	for _, t := range r.timings {
		tokens += t.Usage.CompletionTokens
	}
	return tokens
}

func (r round) ttfts() (seconds []float64) {
	for _, t := range r.timings {
		seconds = append(seconds, t.TTFT.Seconds())
	}
	return seconds
}

// rate is a count over the time from the first stream's start to the last one's end.
func (r round) rate(count int, start, end func(measure.Timing) time.Time) (float64, bool) {
	var starts, ends []time.Time
	for _, t := range r.timings {
		starts, ends = append(starts, start(t)), append(ends, end(t))
	}
	span := slices.MaxFunc(ends, time.Time.Compare).Sub(slices.MinFunc(starts, time.Time.Compare))
	return float64(count) / span.Seconds(), count > 0 && span > 0
}

func (r round) wallRate() (float64, bool) { return r.rate(r.written(), sent, finished) }

// decodeRate is the mean of each stream's own.
func (r round) decodeRate() (mean float64, known bool) {
	for _, t := range r.timings {
		mean += float64(t.Usage.CompletionTokens) / (t.Wall - t.TTFT).Seconds() / float64(len(r.timings))
	}
	return mean, r.streamed()
}

func (r round) aggregateDecodeRate() (float64, bool) {
	rate, known := r.rate(r.written(), firstText, finished)
	return rate, known && r.streamed()
}

func (r round) prefillRate() (float64, bool) {
	rate, known := r.rate(r.read(), sent, firstText)
	// The wait for a long reply that was held back is mostly its writing.
	return rate, known && (r.streamed() || r.written() <= prefillReply)
}

func (r round) acceptance() (float64, bool) { return r.drafting.length, r.drafting.length > 0 }
