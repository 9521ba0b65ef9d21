package switcher

import (
	"context"
	"fmt"
	"sync"
	"time"

	"club/internal/engine/monitor"
	"club/internal/openai"
)

// metricsTimeout bounds one look at an engine, which may be frozen.
const metricsTimeout = 10 * time.Second

// drain is the step that lets running requests finish.
type drain struct {
	server
	limit time.Duration
}

func (s drain) String() string {
	return fmt.Sprintf("wait up to %s for the requests that %s is serving", s.limit, s.title())
}

func (drain) undo() []step { return nil }

func (s drain) run(ctx context.Context, op *operation) error {
	client, err := openai.New(s.url(), s.apiKey())
	if err == nil { // else it publishes no port, so it has no clients to wait for
		op.awaitIdle(ctx, client, s.limit)
	}
	return context.Cause(ctx)
}

func (op *operation) awaitIdle(ctx context.Context, client *openai.Client, limit time.Duration) {
	waiting, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var gateway sync.WaitGroup
	defer gateway.Wait()
	gateway.Go(func() { op.lock.gateway.drain(waiting) })

	running := 0
	_ = poll(waiting, func() bool { // what still runs is reported below
		now, known := inFlight(waiting, client)
		if !known {
			return waiting.Err() == nil
		}
		if running == 0 && now > 0 {
			op.report.Step("Waiting up to %s for running requests (--now skips this)", limit)
		}
		if now != running && now > 0 {
			op.report.Detail("%d left", now)
		}
		running = now
		return now == 0
	})
	if running > 0 && ctx.Err() == nil {
		op.report.Warn("going on with %d requests still running", running)
	}
}

func inFlight(ctx context.Context, client *openai.Client) (requests int, known bool) {
	reading, _ := monitor.Read(ctx, client, metricsTimeout)
	return reading.InFlight()
}
