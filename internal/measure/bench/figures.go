package bench

import (
	"fmt"
	"math"
	"slices"

	"club/internal/measure/results"
	"club/internal/topology"
)

// quantity is a figure's definition: one sample from a round, if it gives one.
type quantity struct {
	name, unit    string
	lowerIsBetter bool
	sample        func(round) (value float64, known bool)
}

const rateUnit = "tok/s"

var (
	perStream = quantity{"per-stream", rateUnit, false, round.decodeRate}
	meanTTFT  = quantity{"ttft", "s", true, func(r round) (float64, bool) {
		return results.Summarize(r.ttfts()).Mean, true
	}}
	reading = quantity{"prefill", rateUnit, false, round.prefillRate}
	memory  = quantity{"peak-memory", "GiB", true, func(r round) (float64, bool) {
		return float64(r.peakMemory) / float64(topology.GiB), r.peakMemory > 0
	}}

	quantities = map[kind][]quantity{
		chat: {
			{"decode", rateUnit, false, round.decodeRate},
			{"wall", rateUnit, false, round.wallRate},
			meanTTFT,
			{"acceptance", "tok/draft", false, round.acceptance},
		},
		prefill: {reading, meanTTFT, memory},
		concurrent: {
			perStream,
			{"aggregate", rateUnit, false, round.wallRate},
			{"aggregate-decode", rateUnit, false, round.aggregateDecodeRate},
			reading,
			meanTTFT,
			{"ttft-p95", "s", true, func(r round) (float64, bool) { return percentile(r.ttfts(), 0.95), true }},
			{"ttft-worst", "s", true, func(r round) (float64, bool) { return slices.Max(r.ttfts()), true }},
			memory,
		},
		session: {
			{"turn", "s", true, func(r round) (float64, bool) { return results.Summarize(r.turnTimes()).Mean, true }},
			{"turn-p95", "s", true, func(r round) (float64, bool) { return percentile(r.turnTimes(), 0.95), true }},
			{"turn-rate", "turns/min", false, round.turnsPerMinute},
			meanTTFT,
			{"cache-hit", "%", false, round.cacheHit},
		},
	}
)

// acceptedAt is the share of drafts whose token at a position, from 0, was accepted.
func acceptedAt(position int) quantity {
	return quantity{fmt.Sprintf("accepted-%d", position+1), "%", false, func(r round) (float64, bool) {
		if position >= len(r.drafting.byPosition) {
			return 0, false
		}
		return 100 * r.drafting.byPosition[position], true
	}}
}

func (q quantity) key(s shape, streams int) results.Key {
	return results.Key{Shape: s.name, Streams: streams, Name: q.name, Unit: q.unit}
}

// record turns a shape's rounds into figures.
func (b *benchmark) record(s shape, streams int, rounds []round) {
	depth := 0
	for _, r := range rounds {
		depth = max(depth, len(r.drafting.byPosition))
		if (s.kind == chat || s.kind == concurrent) && !r.streamed() {
			b.note("%s: a reply that came all at once gives no decode rate; does a proxy hold the stream back?", s.name)
		}
		if s.fixedLength() && r.written() < len(r.timings)*s.maxTokens {
			b.note("%s: replies ended before %d tokens, so the server does not heed ignore_eos", s.name, s.maxTokens)
		}
	}
	all := slices.Clone(quantities[s.kind])
	for position := range depth {
		all = append(all, acceptedAt(position))
	}
	for _, q := range append(all, efficiency(s.kind), power) {
		figure := results.Figure{
			Key: q.key(s, streams), LowerIsBetter: q.lowerIsBetter,
			PromptTokens: s.promptTokens, MaxTokens: s.maxTokens,
		}
		for _, r := range rounds {
			if value, known := q.sample(r); known {
				figure.Samples = append(figure.Samples, value)
			}
		}
		b.run.Add(figure)
	}
}

// percentile is by nearest rank.
func percentile(values []float64, share float64) float64 {
	return slices.Sorted(slices.Values(values))[int(math.Ceil(share*float64(len(values))))-1]
}
