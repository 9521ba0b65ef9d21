//go:build gpu

package e2e

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"club/internal/measure/results"
	"club/internal/measure/watch"
	"club/internal/switcher"
	"club/internal/testkit"
	"club/internal/topology"
)

var heavyLoad = load{clients: 16, tokens: 40}

// TestGPU is one day in a user's life, since each boot takes most of a minute.
func TestGPU(t *testing.T) {
	u := newGPUUser(t)
	u.inTurn(t, []stage{
		{"up and the gate", upOnTheCard},
		{"bench", benchOnTheCard},
		{"top", topOnTheCard},
		{"a switch under load", switchUnderLoad},
		{"a diagnosed rollback", rollBackOnTheCard},
		{"down", downFreesTheCard},
	})
}

type stage struct {
	name string
	run  func(*user)
}

// inTurn runs each stage as a test, for as long as a variant is left to go on with.
func (u *user) inTurn(t *testing.T, stages []stage) {
	for _, stage := range stages {
		t.Run(stage.name, func(t *testing.T) {
			inStage := *u
			inStage.TB = t
			stage.run(&inStage)
		})
		if u.status().State == switcher.Stopped {
			return
		}
	}
}

func upOnTheCard(u *user) {
	u.Log(u.run(0, "up", "small").says("importing Python packages", "loading weights", "compiling kernels",
		"pass  tools", "pass  quality"))
	u.wantServing("small")
}

func benchOnTheCard(u *user) {
	run := decode[results.Run](u.run(0, "bench", "--json", "--shape", "narrative,prefill-10k",
		"--warmups", "1", "--runs", "2", "--max-tokens", "200"))
	rate := u.figure(run, "narrative", "decode")
	ttft, memory := u.figure(run, "prefill-10k", "ttft"), u.figure(run, "prefill-10k", "peak-memory")
	if len(run.Cards) != 1 || run.Driver == "" || memory.Mean < 1 {
		u.Fatalf("want one card that holds the cache of 1 GiB, got %+v", run)
	}
	u.Logf("%s, driver %s: %.0f tokens a second; %.3f s to read %d tokens; %.1f GiB",
		run.Cards[0].Name, run.Driver, rate.Mean, ttft.Mean, ttft.PromptTokens, memory.Mean)
}

func (u *user) figure(run results.Run, shape, name string) results.Figure {
	u.Helper()
	i := slices.IndexFunc(run.Figures, func(f results.Figure) bool { return f.Shape == shape && f.Name == name })
	if i < 0 || run.Figures[i].Mean <= 0 {
		u.Fatalf("no %s for %s in %+v", name, shape, run)
	}
	return run.Figures[i]
}

func topOnTheCard(u *user) {
	_, stop := u.keepAsking(u.url(), "small", heavyLoad)
	recording := u.path("top.jsonl")
	u.Log(u.run(0, "top", "--count", "4", "--record", recording))
	stop()
	var last watch.Sample
	samples := bytes.NewReader(testkit.Must(os.ReadFile(recording))(u))
	u.check(watch.Replay(samples, func(s watch.Sample) { last = s }))
	if !positive(last.Decode) || !positive(last.Running) || len(last.Cards) != 1 {
		u.Fatalf("want a busy engine on one card, got %+v", last)
	}
	// Not every driver tells the power and the temperature.
	if card := last.Cards[0]; !positive(card.LoadPercent) || card.Used < topology.GiB {
		u.Errorf("want a busy card that holds the cache of 1 GiB, got %+v", card)
	}
}

func positive[T int | float64](figure *T) bool {
	return figure != nil && *figure > 0
}

func switchUnderLoad(u *user) {
	answered, stop := u.keepAsking(u.serve(), "default", heavyLoad)
	defer stop()
	flowing := func() {
		before := answered.Load()
		u.eventually("requests are answered", func() bool { return answered.Load() > before+50 || u.Failed() })
	}
	flowing()
	u.Log(u.run(0, "switch", "drafter").says("pass  acceptance"))
	flowing()
	u.wantServing("drafter")
	u.Logf("%d requests were answered", answered.Load())
}

func rollBackOnTheCard(u *user) {
	before := u.status().Variant
	result := decode[switcher.Result](
		u.run(1, "switch", "small", "--json", "--set", "kv-cache-memory-bytes=16777216", "--allow", "fit"))
	if result.Diagnosis.Cause != "kv-too-small" || !strings.Contains(result.Diagnosis.Remedy, "max-model-len=") {
		u.Errorf("got %+v", result.Diagnosis)
	}
	u.Logf("%s: %s", result.Diagnosis.Cause, result.Diagnosis.Summary)
	u.wantServing(before)
}

func downFreesTheCard(u *user) {
	before := u.cardMemoryInUse()
	u.run(0, "down")
	u.wantNothing()
	u.eventually("the cache of 1 GiB is free", func() bool { return u.cardMemoryInUse() < before-topology.GiB })
}

func (u *user) cardMemoryInUse() (used topology.Bytes) {
	for _, card := range decode[topology.Rig](u.run(0, "topology", "--json")).Cards {
		used += card.Used
	}
	return used
}
