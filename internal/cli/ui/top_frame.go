package ui

import (
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"club/internal/measure/watch"
)

const (
	// findingsLinger keeps a finding on the screen for long enough to be read.
	findingsLinger = 10 * time.Second
	// findingsRoom is kept free, so that the charts hold still as findings come and go.
	findingsRoom = 4
	tallestChart = 4
)

// topFrame is one picture of the live view.
type topFrame struct {
	p             *page
	history       []watch.Sample
	width, height int
}

// lines never exceeds the frame's width or height.
func (f topFrame) lines() []string {
	all := []markup{f.p.faint("Taking the first sample…")}
	if len(f.history) > 0 {
		all = f.layout(f.history[len(f.history)-1])
	}
	var lines []string
	for _, line := range all[:min(len(all), f.height)] {
		lines = append(lines, ansi.Truncate(string(line), f.width, "…"))
	}
	return lines
}

// layout makes the charts as tall as there is room for. With too little, each
// card gets one line, and findings go before everything else.
func (f topFrame) layout(now watch.Sample) []markup {
	findings := f.findings(now)
	var body []markup
	for tall := tallestChart; tall >= 0; tall-- {
		body = slices.Concat([]markup{""}, f.engine(now, max(1, tall)), f.cards(now, tall > 0), []markup{""})
		if 1+len(body)+findingsRoom <= f.height {
			break
		}
	}
	return slices.Concat([]markup{f.title(now)}, body[:max(0, min(len(body), f.height-1-len(findings)))], findings)
}

func (f topFrame) title(now watch.Sample) markup {
	right := f.p.faint(now.Time.Format(time.TimeOnly) + "  q quits")
	room := max(0, f.width-ansi.StringWidth(string(right)))
	left := join("  ", f.p.strong(now.Source.Variant), text(now.Source.Model), f.p.faint(now.Source.URL))
	return pad(markup(ansi.Truncate(string(left), max(0, room-2), "…")), room) + right
}

func (f topFrame) engine(now watch.Sample, tall int) []markup {
	streams := now.Source.Streams
	ofStreams := "%.0f" + string(when(streams > 0, " of %d", streams))
	return f.grid([]topChart{
		{"Prefill", "%.0f tok/s", 0, tall, func(s watch.Sample) *float64 { return s.Prefill }},
		{"Decode", "%.1f tok/s", 0, tall, func(s watch.Sample) *float64 { return s.Decode }},
		{"Running", ofStreams, float64(streams), 1, func(s watch.Sample) *float64 { return asFloat(s.Running) }},
		{"Waiting", "%.0f", 0, 1, func(s watch.Sample) *float64 { return asFloat(s.Waiting) }},
		{"KV cache", "%.1f%%", 100, min(2, tall), func(s watch.Sample) *float64 { return s.KV }},
		{"Prefix hits", "%.1f%%", 100, min(2, tall), func(s watch.Sample) *float64 { return s.PrefixHits }},
		{"Acceptance", "%.2f", 0, 1, func(s watch.Sample) *float64 { return s.Acceptance }},
	}, tall > 1)
}

func (f topFrame) cards(now watch.Sample, charted bool) (lines []markup) {
	if now.CardsError != "" {
		return []markup{"", f.p.wary("Cards: " + now.CardsError)}
	}
	for i, card := range now.Cards {
		if charted || i == 0 {
			lines = append(lines, "")
		}
		model := strings.TrimPrefix(strings.TrimPrefix(card.Name, "NVIDIA "), "GeForce ")
		name := sprintf("%s %s", f.p.strong(sprintf("Card %d", card.Index)), model)
		lines = append(lines, join("  ", name, cardUsage(card)))
		if charted {
			lines = append(lines, f.grid(cardCharts(card), false)...)
		}
	}
	return lines
}

// findings lists what holds now, and faintly what held a moment ago.
func (f topFrame) findings(now watch.Sample) (lines []markup) {
	var listed []watch.Finding
	for _, s := range slices.Backward(f.history) {
		age := now.Time.Sub(s.Time)
		if age > findingsLinger {
			break
		}
		for _, name := range s.Findings {
			switch {
			case slices.Contains(listed, name):
			case age > 0:
				lines = append(lines, f.p.faint(sprintf("  %s, %.0fs ago", findingTitle(name), age.Seconds())))
			case name == watch.Away:
				lines = append(lines, sprintf("%s: %s", f.p.bad("! "+findingTitle(name)), s.Error))
			default:
				lines = append(lines, sprintf("%s: %s", f.p.wary("! "+findingTitle(name)), topFindings[name].advice))
			}
			listed = append(listed, name)
		}
	}
	return lines
}
