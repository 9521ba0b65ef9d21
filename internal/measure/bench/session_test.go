package bench

import (
	"math"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"club/internal/measure"
	"club/internal/measure/results"
	"club/internal/openai"
	"club/internal/testkit"
	"club/internal/testkit/standin"
)

func briefSession(shapes string, streams ...int) Options {
	options := quick(shapes, streams...)
	options.Rounds, options.PromptTokens, options.MaxTokens = 1, 1600, 4
	return options
}

// measured lists the keys under which a run has a figure.
func measured(run results.Run, name string) (keys []string) {
	for _, f := range run.Figures {
		if f.Name == name {
			keys = append(keys, f.String())
		}
	}
	return keys
}

func TestASessionIsMeasuredOnlyIfNamed(t *testing.T) {
	for name, tt := range map[string]struct {
		options Options
		want    []string
	}{
		"alone":       {briefSession("session"), []string{"session ×4 ttft, s"}},
		"beside code": {briefSession("code session"), []string{"code ttft, s", "session ×4 ttft, s"}},
		"beside a shape of its size": {briefSession("generation session", 2, 1), []string{
			"generation ×1 ttft, s", "generation ×2 ttft, s", "session ×1 ttft, s", "session ×2 ttft, s",
		}},
		"not with streams": {briefSession("", 2), []string{"generation ×2 ttft, s"}},
		"not by default":   {briefSession(""), []string{"narrative ttft, s", "code ttft, s", "prefill-10k ttft, s"}},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t, standin.Config{}, nil)
			testkit.Check(t, tt.options.Check())
			run := Run(t.Context(), server, tt.options, silent)
			testkit.Equal(t, tt.want, measured(run, "ttft"))
			if _, found := run.Knees[Session]; found {
				t.Error("a session has a knee")
			}
		})
	}
}

func TestASessionReusesItsOwnPrefixOnly(t *testing.T) {
	for name, tt := range map[string]struct {
		config standin.Config
		want   []float64
	}{
		"by the counters":    {standin.Config{PrefixCache: true}, []float64{83, 83}},
		"by the replies":     {standin.Config{PrefixCache: true, Mode: "llama-cpp-no-metrics"}, []float64{83, 83}},
		"with the cache off": {standin.Config{}, []float64{0, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			options := briefSession("session", 2)
			options.Rounds = 2
			run := Run(t.Context(), serve(t, tt.config, nil), options, silent)
			var got []float64
			for _, sample := range find(run, Session, "cache-hit").Samples {
				got = append(got, math.Round(sample))
			}
			testkit.Equal(t, tt.want, got)
		})
	}
}

func TestAnUnknownHitRateIsLeftOut(t *testing.T) {
	engine := testkit.Must(standin.New(standin.Config{PrefixCache: true}))(t)
	server := connect(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/metrics" {
			http.NotFound(w, r)
			return
		}
		engine.ServeHTTP(w, r)
	})
	run := Run(t.Context(), server, briefSession("session", 1), silent)
	if len(measured(run, "turn")) != 1 || measured(run, "cache-hit") != nil || !noted(run, "cache-hit is not known") {
		t.Errorf("got %+v", run)
	}
}

func TestAnAgentDoesNotWaitForAnother(t *testing.T) {
	// After two requests that count tokens, one agent is held until the other has come to its last turn.
	const held, last = 3, 3 + sessionTurns
	var chats atomic.Int32
	release := make(chan struct{})
	ctx := testkit.Bounded(t)
	engine := testkit.Must(standin.New(standin.Config{PrefixCache: true}))(t)
	server := connect(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			switch chats.Add(1) {
			case held:
				select {
				case <-release:
				case <-ctx.Done():
				}
			case last:
				close(release)
			}
		}
		engine.ServeHTTP(w, r)
	})
	options := briefSession("session", 2)
	options.Warmups = 3
	run := Run(ctx, server, options, silent)
	if run.Partial || len(run.Failures) > 0 || chats.Load() != 2+2*sessionTurns {
		t.Errorf("got %d requests and %+v", chats.Load(), run)
	}
}

func TestASessionShrinksToTheContext(t *testing.T) {
	server := connect(t, testkit.Must(standin.New(standin.Config{Context: 2048}))(t).ServeHTTP)
	run := Run(t.Context(), server, Options{Shapes: []string{Session}, Rounds: 1}, silent)
	testkit.Equal(t, nil, run.Failures)
	testkit.Equal(t, []string{
		"session: replies are cut to 128 tokens, to fit the context of 2048",
		"session: prompts are cut to 420 tokens, to fit the context of 2048",
	}, run.Notes)
}

func TestAFailedTurnSpoilsOnlyItsRound(t *testing.T) {
	server := serve(t, standin.Config{}, func(n int, w http.ResponseWriter) bool {
		if n == 6 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return n == 6
	})
	options := briefSession("session", 2)
	options.Rounds = 2
	run := Run(t.Context(), server, options, silent)
	if len(run.Failures) != 1 || len(find(run, Session, "turn").Samples) != 1 {
		t.Errorf("got %+v", run)
	}
}

func TestASessionsFigures(t *testing.T) {
	// The first turn says nothing of the cache, as with an older vLLM.
	first := measure.Timing{TTFT: 7 * time.Second, Wall: 9 * time.Second}
	first.Usage = openai.Usage{PromptTokens: 400}
	second := measure.Timing{Sent: finished(first), TTFT: time.Second, Wall: 3 * time.Second}
	second.Usage = openai.Usage{PromptTokens: 600, Details: &openai.PromptDetails{Cached: new(250)}}
	r := round{timings: []measure.Timing{first, second}}
	if share, known := r.cachedShare(); known {
		r.cached = &share
	}
	want := map[string]float64{"turn": 6, "turn-p95": 9, "turn-rate": 10, "ttft": 4, "cache-hit": 25}
	testkit.Equal(t, want, samplesOf(r, session))
}
