package bench

import (
	"context"
	"os"
	"time"

	"club/internal/doctor/report"
	"club/internal/measure"
	"club/internal/measure/results"
	"club/internal/topology"
)

// Each look starts a process, so it is not taken more often.
const memoryInterval = 2 * time.Second

// observe notes what the figures will depend on.
func observe(ctx context.Context, server *measure.Server) results.Conditions {
	conditions := results.Conditions{URL: server.URL, Model: server.Model, Engine: server.Version}
	if server.Launch != nil {
		conditions.Variant, conditions.Link = &server.Launch.Variant, server.Launch.Link
	}
	if server.Launch != nil || server.Client.IsLoopback() {
		conditions.CPU = report.ReadSystem(os.DirFS("/")).CPU
	}
	conditions.Driver, conditions.Cards = server.Cards(ctx)
	return conditions
}

// watchMemory follows the fullest card until peak is called, which gives 0 without cards.
func (b *benchmark) watchMemory(ctx context.Context) (peak func() topology.Bytes) {
	if len(b.run.Cards) == 0 {
		return func() topology.Bytes { return 0 }
	}
	stop, result := make(chan struct{}), make(chan topology.Bytes)
	go func() {
		var most topology.Bytes
		for watching := true; watching; {
			select {
			case <-stop:
				watching = false
			case <-time.After(memoryInterval):
			}
			_, cards := b.server.Cards(ctx)
			for _, card := range cards {
				most = max(most, card.Used)
			}
		}
		result <- most
	}()
	return func() topology.Bytes { close(stop); return <-result }
}
