package compare

import (
	"encoding/csv"
	"math/rand/v2"
	"strings"
	"testing"

	"club/internal/doctor/redact"
	"club/internal/measure/results"
	"club/internal/testkit/rigtest"
)

func run(name string, samples ...float64) results.Run {
	r := results.Run{Conditions: results.Conditions{Model: name, Cards: rigtest.NVLink().Cards, Link: "nvlink"}}
	r.Add(results.Figure{Key: results.Key{Shape: "code", Name: "decode", Unit: "tok/s"}, Samples: samples})
	ttft := results.Key{Shape: "code", Name: "ttft", Unit: "s"}
	r.Add(results.Figure{Key: ttft, LowerIsBetter: true, Samples: samples})
	return r
}

func TestAChangeIsJudgedAgainstTheSpread(t *testing.T) {
	base := run("a", 99, 100, 101)
	for want, other := range map[string]results.Run{
		"+20.0% better, +20.0% worse":  run("b", 119, 120, 121),
		"-20.0% worse, -20.0% better":  run("b", 80, 80, 80),
		"+20.0% noise, +20.0% noise":   run("b", 80, 120, 160),
		"+0.5% noise, +0.5% noise":     run("b", 100.5),
		"+20.0% unsure, +20.0% unsure": run("b", 120),
		", ":                           run("b"),
	} {
		c := Runs([]results.Run{base, other})
		if got := c.Rows[0].Cells[1].Change() + ", " + c.Rows[1].Cells[1].Change(); got != want || len(c.Warnings) > 0 {
			t.Errorf("got %q with %q, want %q", got, c.Warnings, want)
		}
	}
}

func TestOneVariantAgainstItselfIsNearlyAlwaysNoise(t *testing.T) {
	const trials = 2000
	random, alarms := rand.New(rand.NewPCG(7, 7)), 0
	sample := func() results.Run {
		samples := make([]float64, 5)
		for i := range samples {
			samples[i] = 100 + 5*random.NormFloat64()
		}
		return run("a", samples...)
	}
	for range trials {
		if Runs([]results.Run{sample(), sample()}).Rows[0].Cells[1].Verdict != Noise {
			alarms++
		}
	}
	if alarms > trials*6/100 || alarms < trials*2/100 {
		t.Errorf("%d of %d comparisons found a change", alarms, trials)
	}
}

func TestUnlikeConditionsAreWarnedOf(t *testing.T) {
	for want, change := range map[string]func(*results.Run){
		"the rigs differ":          func(r *results.Run) { r.Cards[1].Name = "NVIDIA RTX 4090" },
		"the power limits differ":  func(r *results.Run) { r.Cards[1].PowerLimitWatts = 230 },
		"the links differ":         func(r *results.Run) { r.Link = "pcie" },
		"the sizes of code differ": func(r *results.Run) { r.Figures[0].MaxTokens = 64 },
		"had failed requests":      func(r *results.Run) { r.Failures = []results.Failure{{Cause: "server-died"}} },
	} {
		other := run("b", 1)
		change(&other)
		if got := Runs([]results.Run{run("a", 1), other}).Warnings; len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTextStaysTextInEveryFormat(t *testing.T) {
	const name = "=cmd|' /C calc'!A0;@SUM(1) <script>alert(1)</script> [x](javascript:y)\x1b[2J /home/ann/model"
	hostile := run(name, 1, 2)
	hostile.Figures[0].Name = "<img src=x>\n=1+1"
	c := Runs([]results.Run{hostile, run("b", 3, 4)})
	export := func(format string) string {
		file, err := c.Export(format, redact.Redactor{})
		if err != nil || strings.Contains(string(file), "/home/ann") || strings.Contains(string(file), "\x1b") {
			t.Fatalf("%s: %v\n%s", format, err, file)
		}
		return string(file)
	}
	page := export("html")
	if strings.Contains(page, "<script") || strings.Contains(page, "<img") || strings.Contains(page, "Zgotmpl") {
		t.Error(page)
	}
	post := strings.ReplaceAll(export("markdown"), `\<`, "")
	if strings.Contains(post, "<script") || strings.Contains(post, "[x](") {
		t.Error(post)
	}
	records, err := csv.NewReader(strings.NewReader(export("csv"))).ReadAll()
	if err != nil || !strings.HasPrefix(records[1][0], "'=cmd|' /C calc'!A0;'@SUM") {
		t.Errorf("got %q, %v", records, err)
	}
}
