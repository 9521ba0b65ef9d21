package verify

import (
	"fmt"
	"testing"
	"time"
)

// BenchmarkGate reports the time of the whole gate over that of checks 7 and 8
// alone. The stand-in's streams do not slow each other, so this measures the
// gate's scheduling and not an engine's batching.
func BenchmarkGate(b *testing.B) {
	for _, streams := range []int{2, 4} {
		b.Run(fmt.Sprintf("streams=%d", streams), func(b *testing.B) {
			config := fullEngine("")
			config.Streams, config.TokenDelay = streams, time.Millisecond
			target := fullTarget(serve(b, newEngine(b, config)))
			target.Streams = streams

			var gate, floor time.Duration
			for b.Loop() {
				start := time.Now()
				wantOK(b, Run(b.Context(), target, nil))
				gate += time.Since(start)
				floor += timeLastTwoChecks(b, target)
			}
			b.ReportMetric(0, "ns/op") // would mix the two
			b.ReportMetric(gate.Seconds()/float64(b.N), "s/gate")
			b.ReportMetric(gate.Seconds()/floor.Seconds(), "gate/floor")
		})
	}
}

func timeLastTwoChecks(b *testing.B, target Target) time.Duration {
	g, ctx := newGate(b.Context(), target)
	defer g.halt(nil)
	if _, err := g.reachable(ctx); err != nil {
		b.Fatal(err)
	}
	checks, start := newRunner(nil), time.Now()
	checks.runSideBySide(ctx, g.Streams, []check{g.quality()})
	checks.run(ctx, g.acceptance())
	wantOK(b, checks.report(g.model, Names()))
	return time.Since(start)
}
