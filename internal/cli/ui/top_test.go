package ui

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"club/internal/measure/watch"
	"club/internal/topology"
)

func topSamples() (samples []watch.Sample) {
	const hostile = "\x1b]0;owned\a"
	card := topology.Usage{
		Name: hostile, LoadPercent: new(97), PowerWatts: new(230), PowerLimitWatts: 250, Celsius: new(71),
	}
	for i := range 200 {
		samples = append(samples, watch.Sample{
			Time: time.Unix(int64(i), 0), Seconds: 1, Source: watch.Source{Model: hostile}, Decode: new(float64(i)),
			Cards: []topology.Usage{card, card}, Findings: []watch.Finding{watch.Stalled, hostile}, Error: hostile,
		})
	}
	return samples
}

func TestTopFitsAnyTerminal(t *testing.T) {
	for _, width := range []int{0, 10, 40, 79, 130, 300} {
		for _, height := range []int{1, 3, 12, 24, 60} {
			lines := topFrame{newPage(io.Discard), topSamples(), width, height}.lines()
			for _, line := range lines {
				if ansi.StringWidth(line) > width || strings.ContainsAny(line, "\x1b\a") {
					t.Errorf("%dx%d: line %q", width, height, line)
				}
			}
			all := strings.Join(lines, "\n")
			if len(lines) > height || width >= 40 && height >= 3 && !strings.Contains(all, "decode stalled") ||
				width >= 79 && height >= 24 && strings.Count(all, "230/250 W, 71 °C") != 2 {
				t.Errorf("%dx%d:\n%s", width, height, all)
			}
		}
	}
}

func TestSparklinesTellUnknownFromZero(t *testing.T) {
	values := []*float64{nil, new(0.0), new(0.1), new(50.0), new(75.0), new(100.0)}
	if got := sparkRow(values, 100, 1, 2) + "|" + sparkRow(values, 100, 0, 2); got != "    ▄█| _▁███" {
		t.Errorf("got %q", got)
	}
}

func TestReplayIsPlainTextOrOneDocument(t *testing.T) {
	for _, asJSON := range []bool{false, true} {
		var out bytes.Buffer
		u := New(nil, &out, io.Discard)
		u.JSON = asJSON
		view, summary := u.Replay(), watch.Summary{}
		for _, s := range topSamples() {
			view.Add(s)
			summary.Add(s)
		}
		view.End(summary)
		got := strings.ReplaceAll(out.String(), "19,900", "19900")
		if strings.ContainsAny(got, "\x1b\a") || json.Valid(out.Bytes()) != asJSON || !strings.Contains(got, "19900") {
			t.Errorf("JSON %t: got %.300q", asJSON, got)
		}
	}
}
