package diagnose

import (
	"io"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
)

const (
	largeLogBytes = 200e6
	memoryLimitMB = 100
)

// A repeater is an endless log that notes the most memory held at any read.
type repeater struct {
	text   string
	offset int
	peak   uint64
}

func (r *repeater) Read(into []byte) (int, error) {
	if r.offset == 0 {
		held := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		metrics.Read(held)
		r.peak = max(r.peak, held[0].Value.Uint64()-held[1].Value.Uint64())
	}
	n := copy(into, r.text[r.offset:])
	r.offset = (r.offset + n) % len(r.text)
	return n, nil
}

func BenchmarkLargeLog(b *testing.B) {
	for _, shape := range []struct{ name, text string }{
		{"lines", strings.Repeat(realLog(b, "vllm-boot.log")+strings.Repeat(answered+"\n", 100), 10)},
		{"one-line", strings.Repeat("0123456789 some words ", 10_000)},
	} {
		b.Run(shape.name, func(b *testing.B) {
			debug.FreeOSMemory()
			b.SetBytes(largeLogBytes)
			source := &repeater{text: shape.text}
			for b.Loop() {
				got, err := Log(io.MultiReader(io.LimitReader(source, largeLogBytes), strings.NewReader(torchOOM)),
					Case{})
				if err != nil || got.Cause != "cuda-oom" {
					b.Fatalf("got %+v, %v", got, err)
				}
			}
			peakMB := float64(source.peak) / 1e6
			b.ReportMetric(peakMB, "peak-MB")
			if peakMB > memoryLimitMB {
				b.Errorf("held %.0f MB, over the limit of %d", peakMB, memoryLimitMB)
			}
		})
	}
}
