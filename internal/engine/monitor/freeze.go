package monitor

import (
	"context"
	"sync/atomic"
	"time"

	"club/internal/openai"
)

// FreezeDetector tells a frozen engine from a busy one. Both answer /health, and
// a prefill sends nothing, but a busy engine's figures move.
type FreezeDetector struct {
	received   int64
	activity   float64
	stillSince time.Time
}

// Observe takes a reading, and a count that grows with whatever the caller receives from
// the engine. It reports whether either has moved, or else for how long neither was seen to.
func (d *FreezeDetector) Observe(now time.Time, received int64, reading Reading) (moved bool, still time.Duration) {
	activity, known := reading.Activity()
	if !known {
		activity = d.activity
	}
	if received != d.received || activity != d.activity {
		*d = FreezeDetector{received: received, activity: activity}
		return true, 0
	}
	if d.stillSince.IsZero() {
		d.stillSince = now
	}
	return false, now.Sub(d.stillSince)
}

// Reset forgets how long the engine has stood still, as when it had nothing to do.
func (d *FreezeDetector) Reset() { d.stillSince = time.Time{} }

// Verdict is why a Watchdog has stopped waiting.
type Verdict int

// The verdicts.
const (
	Ended  Verdict = iota // the context ended
	Frozen                // the engine did nothing for anybody
	Lost                  // the engine served others, but not this request
)

const (
	// Time is counted in ticks, so that a pause of this process (a laptop's lid,
	// a loaded machine) is not held against the engine.
	ticksPerLimit = 4
	// MinReadTimeout allows for an engine that answers /metrics only between two batches.
	MinReadTimeout = 2 * time.Second
)

// Watchdog runs a FreezeDetector during one request. To wait behind others is progress.
type Watchdog struct {
	Client                 *openai.Client
	FreezeAfter, LostAfter time.Duration
	// Own counts the pieces that this request has received, and All those of all the caller's requests.
	Own, All *atomic.Int64
}

// Wait returns when a limit is overrun, or ctx ends.
func (w Watchdog) Wait(ctx context.Context) Verdict {
	return w.wait(ctx, func(timeout time.Duration) Reading {
		reading, _ := Read(ctx, w.Client, timeout) // no answer is no sign of work
		return reading
	})
}

func (w Watchdog) wait(ctx context.Context, read func(timeout time.Duration) Reading) Verdict {
	tick := max(w.FreezeAfter/ticksPerLimit, time.Millisecond)
	detector := FreezeDetector{received: w.All.Load()}
	now := time.Now()
	own, served := w.Own.Load(), now
	for {
		select {
		case <-ctx.Done():
			return Ended
		case <-time.After(tick):
			now = now.Add(tick)
		}
		var reading Reading
		if w.All.Load() == detector.received { // else there is no need to ask
			reading = read(max(tick, MinReadTimeout))
		}
		if pieces := w.Own.Load(); pieces != own {
			own, served = pieces, now
		}
		_, still := detector.Observe(now, w.All.Load(), reading)
		switch {
		case ctx.Err() != nil:
			return Ended
		case still+tick >= ticksPerLimit*tick: // it stood still for a tick before that was seen
			return Frozen
		case now.Sub(served) >= w.LostAfter:
			return Lost
		}
	}
}
