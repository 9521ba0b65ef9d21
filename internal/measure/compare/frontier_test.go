package compare

import (
	"encoding/json"
	"image"
	"math/rand/v2"
	"strconv"
	"testing"

	"club/internal/measure/results"
	"club/internal/testkit"
)

// trial has an aggregate at 2 streams, at 4, and so on.
func trial(id int, perStream float64, aggregates ...float64) results.Run {
	r := results.Run{ID: strconv.Itoa(id), Conditions: results.Conditions{Model: "m"}}
	add := func(shape string, streams int, name string, mean float64) {
		r.Add(results.Figure{Key: results.Key{Shape: shape, Streams: streams, Name: name}, Samples: []float64{mean}})
	}
	add("generation", 1, "per-stream", perStream)
	for i, aggregate := range aggregates {
		add("generation", 2<<i, "per-stream", 1)
		add("generation", 2<<i, "aggregate", aggregate)
		add("agent", 2<<i, "aggregate", 2*aggregate)
	}
	return r
}

func TestTheFrontierIsWhatNoSoundRunBeatsInBoth(t *testing.T) {
	failed, notStarted := trial(5, 200, 2000), results.Run{ID: "6", Failures: []results.Failure{{Cause: "not-started"}}}
	failed.Failures = []results.Failure{{Cause: "refused"}}
	c := Runs([]results.Run{
		trial(1, 50, 300), trial(2, 60, 500, 900, 800), trial(3, 90, 400), trial(4, 90, 400), failed, notStarted,
	})
	testkit.Equal(t, Points{
		{Name: Name{"m #1", "#1"}, PerStream: 50, Aggregate: 300, Streams: 2},
		{Name: Name{"m #2", "#2"}, PerStream: 60, Aggregate: 900, Streams: 4, OnFrontier: true},
		{Name: Name{"m #3", "#3"}, PerStream: 90, Aggregate: 400, Streams: 2, OnFrontier: true},
		{Name: Name{"m #4", "#4"}, PerStream: 90, Aggregate: 400, Streams: 2, OnFrontier: true},
		{Name: Name{"m #5", "#5"}, PerStream: 200, Aggregate: 2000, Streams: 2, Failed: true},
	}, c.Frontier)
	testkit.Contains(t, export(t, c, "markdown"), "2 | 60.0 | 900 | 4 | frontier |", "| 200 | 2000 | 2 | failed |")
	testkit.Contains(t, string(testkit.Must(json.Marshal(c))(t)),
		`"frontier":[{"title":"m #1","mark":"#1","per_stream":50,"aggregate":300,"streams":2,"on_frontier":false},`)
}

func TestOnePointIsNoFrontier(t *testing.T) {
	testkit.Equal(t, Points{}, Runs([]results.Run{trial(1, 50, 300), trial(2, 60), run("other", 1)}).Frontier)
}

func TestNoMarkCoversAnother(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, spread := range []float64{0, 1e-9, 1, 1e4} {
		var runs []results.Run
		for id := range 25 {
			// The product crowds most of the points into a corner.
			crowded := func() float64 { return 50 + spread*random.Float64()*random.Float64()*random.Float64() }
			runs = append(runs, trial(100+id, crowded(), crowded()))
		}
		chart := scatterOf(Runs(runs).Frontier)
		if len(chart.Dots) != len(runs) || len(chart.XTicks) < 2 || len(chart.YTicks) < 2 {
			t.Fatalf("spread %g: got %+v", spread, chart)
		}
		for i, a := range chart.Dots {
			reach := around(a.Label, image.Pt(len(a.Mark)*letterWidth, labelHeight))
			for _, b := range chart.Dots[:i] {
				if b.Label.In(reach) || !a.At.In(plotArea) {
					t.Errorf("spread %g: %+v covers %+v, or is outside", spread, a, b)
				}
			}
		}
	}
}
