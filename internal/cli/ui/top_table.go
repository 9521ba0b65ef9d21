package ui

import (
	"cmp"
	"math"
	"time"

	"club/internal/measure/watch"
	"club/internal/topology"
)

const topColumns = "%-8s %8s %7s %8s %5s %6s %7s %6s"

// topTable has columns of fixed width, so that a row can be written at once.
type topTable struct {
	p     *page
	begun bool
	day   string
}

func (t *topTable) Add(s watch.Sample) {
	day := s.Time.Format("January 2")
	if !t.begun {
		header := sprintf(topColumns, "TIME", "PREFILL", "DECODE", "RUN/WAIT", "KV%", "KV+-", "PREFIX%", "ACCEPT")
		t.p.line("%s", t.p.faint(header+"  SEEN"))
	} else if day != t.day {
		t.p.line("%s", t.p.faint(day))
	}
	t.begun, t.day = true, day

	figures := sprintf(topColumns, s.Time.Format(time.TimeOnly),
		orDash(ifKnown("%.1f", s.Prefill)), orDash(ifKnown("%.1f", s.Decode)),
		orDash(join("/", ifKnown("%d", s.Running), ifKnown("%d", s.Waiting))),
		orDash(ifKnown("%.1f", s.KV)), orDash(ifKnown("%+.1f", s.KVChange)),
		orDash(ifKnown("%.1f", s.PrefixHits)), orDash(ifKnown("%.2f", s.Acceptance)))
	var seen []markup
	for _, name := range s.Findings {
		seen = append(seen, t.p.wary(cmp.Or(topFindings[name].short, string(name))))
	}
	cells := []markup{figures, join(", ", seen...), text(s.Error)}
	for _, card := range s.Cards {
		cells = append(cells, sprintf("[card %d: %s]", card.Index, cardUsage(card)))
	}
	t.p.line("%s", join("  ", append(cells, when(s.CardsError != "", "[%s]", s.CardsError))...))
}

func (t *topTable) End(summary watch.Summary) {
	if t.begun {
		t.p.line("")
		t.p.topSummary(summary)
	}
}

func (p *page) topSummary(m watch.Summary) {
	tokens := func(n *float64) markup {
		if n == nil {
			return ""
		}
		return text(plural(int(math.Round(*n)), "token"))
	}
	p.line("%s", p.strong(sprintf("%s from %s to %s, covering %s", plural(m.Samples, "sample"),
		m.From.Format(time.TimeOnly), m.To.Format(time.TimeOnly), seconds(m.Seconds))))
	facts := []row{
		{"Prefill", tokens(m.PromptTokens)},
		{"Decode", join(", ", tokens(m.GeneratedTokens), ifKnown("%.1f a second while busy", m.MeanDecode),
			when(m.MeanDecode != nil, "peak %s", ifKnown("%.1f", m.PeakDecode)))},
		{"Requests", join(", ", ifKnown("at most %d running", m.PeakRunning), ifKnown("%d waiting", m.PeakWaiting),
			ifKnown("%d preempted in all", m.Preemptions))},
		{"KV cache", ifKnown("peak %.1f%%", m.PeakKV)},
		{"Prefix hits", ifKnown("%.1f%% at the end", m.PrefixHits)},
		{"Acceptance", ifKnown("%.2f tokens a step", m.Acceptance)},
	}
	for _, card := range m.PeakCards {
		facts = append(facts, row{sprintf("Card %d", card.Index), sprintf("peak %s", cardUsage(card))})
	}
	p.facts(facts...)
	for _, tally := range m.Findings {
		extent := sprintf("for %s", seconds(tally.Seconds))
		if tally.Name == watch.Restarted {
			extent = text(plural(tally.Samples, "time"))
		}
		p.line("%s %s, first at %s", p.wary("! "+findingTitle(tally.Name)), extent, tally.First.Format(time.TimeOnly))
		p.nextStep(topFindings[tally.Name].advice)
	}
}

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
