package compare

import (
	"encoding/csv"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"club/internal/doctor/redact"
	"club/internal/measure/results"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
	"club/internal/variant"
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

func TestARunThatNeverStartedHasNoRigToDiffer(t *testing.T) {
	failed := results.Run{Label: "big", Failures: []results.Failure{{Cause: "not-started"}}}
	got := Runs([]results.Run{failed, run("a", 1), run("b", 1)}).Warnings
	testkit.Equal(t, []string{"big failed, and has no figures: not-started"}, got)
}

func TestCutPromptsAreNamedInEveryFormat(t *testing.T) {
	prefill := func(tokens int, notes ...string) results.Run {
		r, key := results.Run{Notes: notes}, results.Key{Shape: "prefill-90k", Name: "prefill"}
		r.Add(results.Figure{Key: key, PromptTokens: tokens, Samples: []float64{1}})
		return r
	}
	const note = "prefill-90k: prompts are cut to 31122 tokens"
	whole, cut := prefill(90_000), prefill(31_122, note)
	for want, runs := range map[string][]results.Run{
		"prefill-90k":                         {whole, whole},
		"prefill-90k (cut to 31122)":          {cut, cut},
		"prefill-90k (31122 to 90000 tokens)": {whole, cut},
	} {
		testkit.Equal(t, want, Runs(runs).Rows[0].Label().Shape)
	}
	c := Runs([]results.Run{cut, cut})
	testkit.Contains(t, export(t, c, "markdown"), "prefill-90k (cut to 31122) prefill", note+" (A, B)")
	testkit.Contains(t, export(t, c, "csv"), "verdict,prompt_tokens,max_tokens,settings,notes", ",31122,0,,"+note)
	testkit.Contains(t, string(testkit.Must(json.Marshal(c))(t)), `"prompt_tokens":31122`, `"notes":["`+note)
}

func TestNoTwoRunsShareAMark(t *testing.T) {
	for want, ids := range map[string][]string{"#3 #12": {"3", "12"}, "A B": {"3", "3"}, "A B C": {"3", "", "<b>"}} {
		names := namesOf(each(ids, func(id string) results.Run { return results.Run{ID: id} }))
		testkit.Equal(t, want, strings.Join(each(names, func(name Name) string { return name.Mark }), " "))
	}
}

func TestManyRunsGetALineEachInMarkdown(t *testing.T) {
	c := Runs(append(slices.Repeat([]results.Run{run("a", 10)}, 5), run("b", 20)))
	testkit.Contains(t, export(t, c, "markdown"),
		"| code | decode, tok/s | ttft, s |\n", "| F | 20.0 (+100.0% unsure) | 20.0 (+100.0% unsure) |\n")
}

// export also checks that the file has no home folder, and nothing that would control a terminal.
func export(t *testing.T, c Comparison, format string) string {
	t.Helper()
	file, err := c.Export(format, redact.Redactor{})
	if err != nil || strings.Contains(string(file), "/home/ann") || strings.Contains(string(file), "\x1b") {
		t.Fatalf("%s: %v\n%s", format, err, file)
	}
	return string(file)
}

func TestTextStaysTextInEveryFormat(t *testing.T) {
	const name = "=cmd|' /C calc'!A0;@SUM(1) <script>alert(1)</script> [x](javascript:y)\x1b[2J /home/ann/model"
	hostile, other := trial(1, 50, 300), trial(2, 60, 200)
	hostile.Notes, other.Variant = []string{name}, &variant.Variant{}
	hostile.Variant = &variant.Variant{Name: name, Args: variant.Args{name: name}}
	hostile.Figures[1].Name = "<img src=x>\n=1+1"
	c := Runs([]results.Run{hostile, other})
	page := export(t, c, "html")
	if strings.Contains(page, "<script") || strings.Contains(page, "<img") || strings.Contains(page, "Zgotmpl") {
		t.Error(page)
	}
	post := strings.ReplaceAll(export(t, c, "markdown"), `\<`, "")
	if strings.Contains(post, "<script") || strings.Contains(post, "[x](") {
		t.Error(post)
	}
	records, err := csv.NewReader(strings.NewReader(export(t, c, "csv"))).ReadAll()
	testkit.Check(t, err)
	for _, heading := range []string{"run", "settings", "notes"} {
		cell := records[1][slices.Index(records[0], heading)]
		if !strings.HasPrefix(cell, "'=cmd|' /C calc'!A0;'@SUM") {
			t.Errorf("%s is %q", heading, cell)
		}
	}
}
