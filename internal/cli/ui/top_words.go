package ui

import (
	"cmp"

	"club/internal/measure/watch"
	"club/internal/topology"
)

var topFindings = map[watch.Finding]struct{ short, title, advice string }{
	watch.Away:        {"away", "server away", "see: club status"},
	watch.Restarted:   {"restarted", "engine restarted", "if that was no switch, see: club logs"},
	watch.Preempting:  {"preempting", "preemptions", "requests lose their cache and redo work; lower max-num-seqs"},
	watch.Stalled:     {"stalled", "decode stalled by prefill", "a lower max-num-batched-tokens lets replies through"},
	watch.KVFull:      {"KV full", "KV cache nearly full", "further requests will wait or be preempted"},
	watch.QueuedAtCap: {"at cap", "queueing at the stream cap", "raise max-num-seqs (llama.cpp: parallel)"},
	watch.Queued:      {"queueing", "queueing", "requests wait for a stream, for KV cache or for a prefill"},
}

// findingTitle also serves for a finding that a later club has recorded.
func findingTitle(name watch.Finding) string { return cmp.Or(topFindings[name].title, string(name)) }

// ifKnown formats a figure, and gives nothing for one that is unknown.
func ifKnown[T int | float64](format string, value *T) markup {
	if value == nil {
		return ""
	}
	return sprintf(format, *value)
}

func orDash(value markup) markup { return cmp.Or(value, "-") }

func cardMemory(card topology.Usage) markup {
	const gib = float64(topology.GiB)
	return when(card.Memory > 0, "%.1f/%.1f GiB", float64(card.Used)/gib, float64(card.Memory)/gib)
}

func cardPower(card topology.Usage) markup {
	limit := when(card.PowerLimitWatts > 0, "/%d", card.PowerLimitWatts)
	return when(card.PowerWatts != nil, "%s%s W", ifKnown("%d", card.PowerWatts), limit)
}

func cardUsage(card topology.Usage) markup {
	load := ifKnown("%d%%", card.LoadPercent)
	return join(", ", load, cardMemory(card), cardPower(card), ifKnown("%d °C", card.Celsius))
}
