package monitor

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"club/internal/engine"
	"club/internal/testkit"
)

func showing(figure engine.Figure, value float64) Reading {
	return Reading{Figures: map[engine.Figure]float64{figure: value}}
}

func TestFreezeDetector(t *testing.T) {
	var detector FreezeDetector
	for minute, step := range []struct {
		name     string
		reset    bool
		received int64
		reading  Reading
		moved    bool
		still    time.Duration
	}{
		{name: "the cache fills", reading: showing(engine.KVUsage, 0.1), moved: true},
		{name: "it stops", reading: showing(engine.KVUsage, 0.1)},
		{name: "a reading fails", still: time.Minute},
		{name: "the next is as before", reading: showing(engine.KVUsage, 0.1), still: 2 * time.Minute},
		{name: "it had nothing to do", reset: true},
		{name: "and now it has", still: time.Minute},
		{name: "a token comes", received: 1, moved: true},
		{name: "no other does", received: 1},
	} {
		if step.reset {
			detector.Reset()
		}
		moved, still := detector.Observe(time.Unix(60*int64(minute), 0), step.received, step.reading)
		if moved != step.moved || still != step.still {
			t.Errorf("%s: got %v, %s; want %v, %s", step.name, moved, still, step.moved, step.still)
		}
	}
}

func TestWatchdog(t *testing.T) {
	const freezeAfter, lostAfter, requestTime = 4 * time.Minute, 30 * time.Minute, time.Hour + time.Second
	silent := func(time.Duration) Reading { return Reading{} }
	stuck := func(time.Duration) Reading { return showing(engine.Steps, 7) }
	busy := func(time.Duration) Reading { return showing(engine.Steps, float64(time.Now().Unix())) }
	slow := func(time.Duration) Reading {
		time.Sleep(10 * time.Minute)
		return Reading{}
	}
	for name, test := range map[string]struct {
		read func(time.Duration) Reading
		// own and others are whether tokens come for this request, and for the caller's others.
		own, others bool
		want        Verdict
		after       time.Duration
	}{
		"no sign of work":         {read: silent, want: Frozen, after: freezeAfter},
		"figures stand still":     {read: stuck, want: Frozen, after: freezeAfter + time.Minute},
		"a pause is not counted":  {read: slow, want: Frozen, after: freezeAfter + 4*10*time.Minute},
		"behind other clients":    {read: busy, want: Lost, after: lostAfter},
		"behind the caller's own": {read: silent, others: true, want: Lost, after: lostAfter},
		"a long reply":            {read: silent, own: true, want: Ended, after: requestTime},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), requestTime)
				defer cancel()
				var own, all atomic.Int64
				go everySecond(ctx, test.own, &own)
				go everySecond(ctx, test.own || test.others, &all)
				start := time.Now()
				watchdog := Watchdog{FreezeAfter: freezeAfter, LostAfter: lostAfter, Own: &own, All: &all}
				testkit.Equal(t, test.want, watchdog.wait(ctx, test.read))
				testkit.Equal(t, test.after, time.Since(start))
			})
		})
	}
}

func everySecond(ctx context.Context, counts bool, counter *atomic.Int64) {
	for counts {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
			counter.Add(1)
		}
	}
}
