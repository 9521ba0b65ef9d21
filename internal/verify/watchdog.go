package verify

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"club/internal/engine/monitor"
)

// maxWait bounds the wait of a request that the engine has lost while it serves others.
const maxWait = 30 * time.Minute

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

// watch halts the gate if the engine freezes during one request, or loses it.
// Call feed for each delta, and stop at the end.
func (g *gate) watch(ctx context.Context, firstToken time.Duration) (feed, stop func()) {
	ctx, stop = context.WithCancel(ctx)
	beforeFirstDelta, begin := context.WithCancel(ctx)
	var deltas atomic.Int64
	go func() {
		g.haltIfStalled(beforeFirstDelta, firstToken, &deltas)
		g.haltIfStalled(ctx, g.NextToken, &deltas)
	}()
	var last time.Time
	return func() {
		now := time.Now()
		if deltas.Add(1) == 1 {
			last = now
			begin()
		}
		g.progress.note(now.Sub(last))
		last = now
	}, stop
}

func (g *gate) haltIfStalled(ctx context.Context, limit time.Duration, deltas *atomic.Int64) {
	watchdog := monitor.Watchdog{
		Client: g.client, FreezeAfter: limit, LostAfter: max(maxWait, 2*limit), Own: deltas, All: &g.progress.pieces,
	}
	switch watchdog.Wait(ctx) {
	case monitor.Frozen:
		g.halt(fmt.Errorf("the engine is frozen: it made no progress for %s", limit.Round(time.Millisecond)))
	case monitor.Lost:
		waited := watchdog.LostAfter.Round(time.Second)
		g.halt(fmt.Errorf("the engine served others but left a request waiting for %s", waited))
	}
}

// wholeReplyLimit is the deadline of a reply that shows nothing until it ends. Without
// counters to show the engine working, it gets twice the time that its tokens should take.
func (g *gate) wholeReplyLimit(tokens int) time.Duration {
	if g.hasCounters {
		return g.FirstToken
	}
	perToken := time.Duration(g.progress.gapTime.Load() / max(1, g.progress.gaps.Load()))
	return g.FirstToken + 2*time.Duration(tokens)*perToken
}

// read returns a reading that knows nothing if there is none to be had in time.
func (g *gate) read(ctx context.Context) monitor.Reading {
	reading, _ := monitor.Read(ctx, g.client, max(g.NextToken, monitor.MinReadTimeout))
	return reading
}
