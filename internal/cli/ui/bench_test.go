package ui

import (
	"strings"
	"testing"

	"club/internal/measure/bench"
	"club/internal/measure/results"
	"club/internal/testkit"
	"club/internal/topology"
)

func TestABenchShowsItsAgentsAndThePowerCap(t *testing.T) {
	var run results.Run
	run.Add(results.Figure{
		Key:          results.Key{Shape: bench.Session, Streams: 4, Name: "turn", Unit: "s"},
		PromptTokens: 8000, MaxTokens: 150, Samples: []float64{2.5},
	})
	alone, swept := func(u *UI) { u.Bench(run) }, func(u *UI) { u.Swept([]results.Run{run}, nil) }
	if shown := screen(t, alone) + screen(t, swept); strings.Contains(shown, "power cap") {
		t.Errorf("without cards, got %s", shown)
	}
	run.Cards = []topology.Card{{PowerLimitWatts: 250}}
	testkit.Contains(t, screen(t, alone), "power cap 250 W", "8,000 tokens in at first", "agents", "2.50")
	testkit.Contains(t, screen(t, swept), "power cap", "250 W")
}
