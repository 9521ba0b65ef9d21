package verify

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"club/internal/openai"
)

const (
	// A deadline is counted in ticks, so that a pause of this process (a laptop's
	// lid, a loaded machine) is not held against the engine.
	ticksPerDeadline = 4
	// maxWait bounds the wait of a request that the engine has lost while it serves others.
	maxWait = 30 * time.Minute
	// llama.cpp answers /metrics only between two batches.
	minMetricsTimeout = 2 * time.Second
)

// progress is what all the gate's own requests have received.
type progress struct {
	pieces atomic.Int64
	// gaps and gapTime count the intervals between two deltas of a stream.
	gaps, gapTime atomic.Int64
}

func (p *progress) note(gap time.Duration) {
	p.pieces.Add(1)
	if gap > 0 {
		p.gaps.Add(1)
		p.gapTime.Add(int64(gap))
	}
}

func (p *progress) timePerToken() time.Duration {
	return time.Duration(p.gapTime.Load() / max(1, p.gaps.Load()))
}

// watchdog halts the gate when, during one request, the engine does nothing for
// anybody. The clock never runs against a request that waits behind others' tokens.
type watchdog struct {
	*gate
	stop      context.CancelFunc
	begun     chan struct{} // closed at the first delta
	fed       atomic.Bool
	lastDelta time.Time
}

func (g *gate) watch(ctx context.Context, firstToken time.Duration) *watchdog {
	ctx, stop := context.WithCancel(ctx)
	w := &watchdog{gate: g, stop: stop, begun: make(chan struct{})}
	go func() {
		err := w.guard(ctx, firstToken, w.begun)
		if err == nil {
			err = w.guard(ctx, g.NextToken, nil)
		}
		if ctx.Err() == nil {
			g.halt(err)
		}
	}()
	return w
}

// feed is called for each delta of the request.
func (w *watchdog) feed() {
	now := time.Now()
	if w.lastDelta.IsZero() {
		w.lastDelta = now
		close(w.begun)
	}
	w.progress.note(now.Sub(w.lastDelta))
	w.lastDelta = now
	w.fed.Store(true)
}

// guard returns nil when until is closed, and an error when the limit is overrun.
func (w *watchdog) guard(ctx context.Context, limit time.Duration, until <-chan struct{}) error {
	tick := max(limit/ticksPerDeadline, time.Millisecond)
	pieces, activity := w.progress.pieces.Load(), -1.0
	for quiet, waited := 0, time.Duration(0); quiet < ticksPerDeadline; {
		select {
		case <-until:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(tick):
		}
		if waited += tick; w.fed.Swap(false) {
			waited = 0
		} else if waited > max(maxWait, 2*limit) {
			return fmt.Errorf("the engine served others but left a request waiting for %s", waited.Round(time.Second))
		}
		if now := w.progress.pieces.Load(); now != pieces {
			pieces, quiet = now, 0
		} else if now, known := w.metricsWithin(ctx, tick).Activity(); known && now != activity {
			activity, quiet = now, 0
		} else {
			quiet++
		}
	}
	return fmt.Errorf("the engine is frozen: it made no progress for %s", limit.Round(time.Millisecond))
}

// wholeReplyLimit is the deadline of a reply that shows nothing until it ends. Without
// counters to show the engine working, it gets twice the time that its tokens should take.
func (g *gate) wholeReplyLimit(tokens int) time.Duration {
	if g.hasCounters {
		return g.FirstToken
	}
	return g.FirstToken + 2*time.Duration(tokens)*g.progress.timePerToken()
}

// metricsWithin returns a reading that knows nothing if there is none to be had in time.
func (g *gate) metricsWithin(ctx context.Context, timeout time.Duration) openai.Metrics {
	ctx, cancel := context.WithTimeout(ctx, max(timeout, minMetricsTimeout))
	defer cancel()
	metrics, _ := g.client.Metrics(ctx)
	return metrics
}
