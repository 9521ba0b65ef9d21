package verify

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"club/internal/testkit"
	"club/internal/testkit/standin"
	"club/internal/variant"
)

func poolingTarget(t *testing.T, task variant.Task, mode string) Target {
	return Target{Task: task, URL: serve(t, newEngine(t, standin.Config{Pooling: true, Context: 2000, Mode: mode}))}
}

func TestEmbeddersAndRerankersHaveTheirOwnChecks(t *testing.T) {
	for task, want := range map[variant.Task][]string{
		variant.Embed:  {"reachable", "vectors", "similarity", "length"},
		variant.Rerank: {"reachable", "scores", "ranking", "length"},
	} {
		target := poolingTarget(t, task, "")
		report := Run(t.Context(), target, nil)
		wantOK(t, report)
		testkit.Equal(t, want, with(Pass, report))
		testkit.Equal(t, []string{"patches"}, with(NotApplicable, report))
		testkit.Check(t, Probe(t.Context(), target))
	}
}

func TestEveryFaultOfAnEmbedderOrRerankerFailsItsCheck(t *testing.T) {
	for _, c := range []struct {
		task         variant.Task
		mode, detail string
		fail         []string
	}{
		{variant.Embed, "nan-vectors", "not finite", []string{"vectors", "similarity", "length"}},
		{variant.Embed, "zero-vectors", "all zeros", []string{"vectors", "similarity"}},
		{variant.Embed, "changing-size", "1025 numbers and another 1024", []string{"vectors"}},
		{variant.Embed, "padding-leaks", "another in a batch", []string{"vectors"}},
		{variant.Embed, "constant-vectors", "is no closer to", []string{"similarity"}},
		{variant.Embed, "small-batch", "too large", []string{"length"}},
		{variant.Embed, "frozen", "frozen", []string{"vectors", "similarity", "length"}},
		{variant.Rerank, "nan-scores", "not finite", []string{"scores", "ranking", "length"}},
		{variant.Rerank, "constant-scores", "0.5 and a wrong one 0.5", []string{"ranking"}},
		{variant.Rerank, "reversed-ranking", "scored the right passage", []string{"ranking"}},
		{variant.Rerank, "first-wins", "scored the right passage -1", []string{"ranking"}},
		{variant.Rerank, "small-batch", "too large", []string{"length"}},
	} {
		t.Run(string(c.task)+"/"+c.mode, func(t *testing.T) {
			target := poolingTarget(t, c.task, c.mode)
			if c.mode == "frozen" {
				target.FirstToken = 100 * time.Millisecond
			}
			report := Run(testkit.Bounded(t), target, nil)
			testkit.Equal(t, c.fail, with(Fail, report))
			wantCheck(t, report, c.fail[0], Fail, c.detail)
			senseless := slices.Contains(c.fail, "similarity") || slices.Contains(c.fail, "ranking")
			testkit.Equal(t, senseless, Probe(testkit.Bounded(t), target) != nil)
		})
	}
}

func TestResultsThatDoNotMatchTheTextsFail(t *testing.T) {
	engine := newEngine(t, standin.Config{Pooling: true})
	for results, want := range map[string]string{
		`[{"index": 0}]`: "1 results for 3 texts",
		`[{"index": 0}, {"index": 1}, {"index": 1}]`:  "wrong index 1",
		`[{"index": 0}, {"index": 1}, {"index": 3}]`:  "wrong index 3",
		`[{"index": 0}, {"index": 1}, {"index": -1}]`: "wrong index -1",
	} {
		mux := http.NewServeMux()
		mux.Handle("/", engine)
		mux.HandleFunc("/v1/rerank", func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write([]byte(`{"results": ` + results + `}`))
		})
		wantCheck(t, Run(t.Context(), Target{Task: variant.Rerank, URL: serve(t, mux)}, nil), "scores", Fail, want)
	}
}

func TestTheWitnessOfAnEmbedderIsItsScores(t *testing.T) {
	witnessOf := func(mode string) Witness {
		return testkit.Must(TakeWitness(t.Context(), poolingTarget(t, variant.Embed, mode)))(t)
	}
	testkit.Check(t, witnessOf("").Doubt(witnessOf("")))
	testkit.ErrorContains(t, witnessOf("").Doubt(witnessOf("padding-leaks")), "and said")
}
