package soak

import (
	"context"
	"net/http"
	"net/http/httptest"
	"runtime"
	"sync"
	"testing"
	"time"

	"club/internal/measure"
	"club/internal/measure/workload"
	"club/internal/progress"
	"club/internal/testkit"
	"club/internal/testkit/standin"
)

// BenchmarkMemory reports the live heap after ten times the requests over that
// after the first thousand, in one run against the stand-in. Each figure is the
// mean over the last 200 requests, since conversations grow and start again.
func BenchmarkMemory(b *testing.B) {
	const few, many, averaged = 1000, 10_000, 200
	engine := testkit.Must(standin.New(standin.Config{Context: 4096, Tools: true, DraftDepth: 3}))(b)
	for b.Loop() {
		ctx, stop := context.WithCancel(b.Context())
		var mu sync.Mutex
		requests, heap := 0, map[int]float64{}
		count := func() {
			mu.Lock()
			defer mu.Unlock()
			requests++
			for _, mark := range []int{few, many} {
				if requests > mark-averaged && requests <= mark {
					heap[mark] += liveHeap() / averaged
				}
			}
			if requests == many {
				stop()
			}
		}
		listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				count()
			}
			engine.ServeHTTP(w, r)
		}))
		report := soakUntilStopped(ctx, b, listener.URL)
		stop()
		listener.Close()
		if len(report.Faults) > 0 {
			b.Fatal(report.Reason)
		}
		b.ReportMetric(heap[few]/1e6, "MB@1k")
		b.ReportMetric(heap[many]/heap[few], "heap@10k/heap@1k")
	}
}

func soakUntilStopped(ctx context.Context, b *testing.B, url string) Report {
	quiet := func(progress.Event) {}
	server := testkit.Must(measure.Open(ctx, url, "", ""))(b)
	subject := testkit.Must(workload.New(server, 0, quiet))(b)
	return testkit.Must(Run(ctx, subject, Options{Duration: time.Hour, Streams: 4}, quiet))(b)
}

func liveHeap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
