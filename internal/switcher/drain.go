package switcher

import (
	"context"
	"fmt"
	"sync"
	"time"

	"club/internal/openai"
	"club/internal/progress"
)

// metricsPatience bounds one look at an engine, which may be frozen.
const metricsPatience = 10 * time.Second

// drain lets the requests that are running finish.
func (t *transaction) drain(ctx context.Context) error {
	for _, c := range t.plan.incumbents {
		if c.Running && c.before.Running && t.options.Drain > 0 {
			t.awaitIdle(ctx, t.lock, c.server, t.options.Drain)
		}
	}
	return context.Cause(ctx)
}

func (s *Switcher) awaitIdle(ctx context.Context, lock *lock, c server, limit time.Duration) {
	client, err := openai.New(c.url(), c.apiKey())
	if err != nil {
		return // it publishes no port, so it has no clients to wait for
	}
	waiting, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	running := 0
	var front sync.WaitGroup
	defer front.Wait()
	front.Go(func() { lock.front.drain(waiting) })
	_ = poll(waiting, func() bool { // what still runs is reported below
		look, cancel := context.WithTimeout(waiting, metricsPatience)
		defer cancel()
		metrics, _ := client.Metrics(look)
		now, known := metrics.InFlight()
		if !known {
			return waiting.Err() == nil
		}
		if running == 0 && now > 0 {
			s.Report.Step("Waiting up to %s for running requests (--now skips this)", limit)
		}
		if now != running && now > 0 {
			s.Report(progress.Detail(fmt.Sprintf("%d left", now)))
		}
		running = now
		return now == 0
	})
	if running > 0 && ctx.Err() == nil {
		s.Report.Warn("going on with %d requests still running", running)
	}
}
