package bench

import (
	"context"
	"encoding/json"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"club/internal/engine"
	"club/internal/engine/monitor"
	"club/internal/launch"
	"club/internal/measure"
	"club/internal/measure/results"
	"club/internal/progress"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
	"club/internal/testkit/standin"
	"club/internal/topology"
)

// fault may answer the nth chat request, from 1, in the engine's place.
type fault func(n int, w http.ResponseWriter) (answered bool)

func serve(t *testing.T, config standin.Config, interfere fault) *measure.Server {
	t.Parallel()
	config.TokenDelay = max(config.TokenDelay, 2*time.Millisecond)
	config.FirstTokenDelay = 5 * time.Millisecond
	engine := testkit.Must(standin.New(config))(t)
	var chats atomic.Int32
	return connect(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || interfere == nil || !interfere(int(chats.Add(1)), w) {
			engine.ServeHTTP(w, r)
		}
	})
}

func connect(t *testing.T, handler http.HandlerFunc) *measure.Server {
	listener := httptest.NewServer(handler)
	t.Cleanup(listener.Close)
	return testkit.Must(measure.Open(t.Context(), listener.URL, "", ""))(t)
}

func quick(shapes string, streams ...int) Options {
	return Options{Runs: 2, Rounds: 2, MaxTokens: 62, Floor: 1, Shapes: strings.Fields(shapes), Streams: streams}
}

func silent(progress.Event) {}

func find(run results.Run, shape, name string) results.Figure {
	for _, f := range run.Figures {
		if f.Shape == shape && f.Name == name {
			return f
		}
	}
	return results.Figure{}
}

func noted(run results.Run, text string) bool {
	return strings.Contains(strings.Join(run.Notes, "\n"), text)
}

func TestAcceptanceComesFromCountersOrTimings(t *testing.T) {
	// 62 tokens take the stand-in 20 drafts, with 42 tokens accepted.
	for mode, want := range map[string]map[string]float64{
		"":           {"acceptance": 3.1, "accepted-1": 100, "accepted-2": 100, "accepted-3": 10},
		"llama-cpp":  {"acceptance": 3.1},
		"no-drafter": {},
	} {
		t.Run(mode, func(t *testing.T) {
			server := serve(t, standin.Config{DraftDepth: 3, Mode: mode}, nil)
			run := Run(t.Context(), server, quick("narrative"), silent)
			got := map[string]float64{}
			for _, f := range run.Figures {
				if strings.HasPrefix(f.Name, "accept") {
					got[f.Name] = math.Round(f.Mean*100) / 100
				}
			}
			testkit.Equal(t, want, got)
		})
	}
}

func TestSizesShrinkToTheContextAndMissTheCache(t *testing.T) {
	server := serve(t, standin.Config{Context: 2008, PrefixCache: true}, nil)
	run := Run(t.Context(), server, quick("prefill-10k prefill-90k"), silent)
	rate, ttft := find(run, "prefill-10k", "prefill"), find(run, "prefill-10k", "ttft")
	shrunk := noted(run, "cut to 1900 tokens") && noted(run, "prefill-90k is left out")
	if len(run.Failures) > 0 || len(rate.Samples) != 2 || !shrunk {
		t.Fatalf("got %+v", run)
	}
	if counted := math.Round(rate.Samples[0] * ttft.Samples[0]); counted != 1900 {
		t.Errorf("the server counted %v tokens", counted)
	}
	figures := testkit.Must(monitor.Read(t.Context(), server.Client, time.Minute))(t).Figures
	if queries, hits := figures[engine.PrefixQueries], figures[engine.PrefixHits]; queries == 0 || hits > 0 {
		t.Errorf("%v hits in %v queries", hits, queries)
	}
}

func TestPromptTokensSizesOnlyPaddedPrompts(t *testing.T) {
	server := serve(t, standin.Config{}, nil)
	// The nonce and the task alone are 11 tokens.
	for asked, want := range map[int]int{300: 300, 1: 11} {
		options := quick("code prefill-10k")
		options.PromptTokens, options.MaxTokens = asked, 4
		run := Run(t.Context(), server, options, silent)
		rate, ttft := find(run, "prefill-10k", "prefill"), find(run, "prefill-10k", "ttft")
		if len(run.Failures) > 0 {
			t.Fatal(run.Failures)
		}
		counted := int(math.Round(rate.Samples[0] * ttft.Samples[0]))
		unpadded := find(run, "code", "ttft").PromptTokens
		testkit.Equal(t, []int{want, want, 0}, []int{counted, rate.PromptTokens, unpadded})
	}
}

func TestFailuresAreKeptWithTheirCause(t *testing.T) {
	reply := func(at, status int, body string) fault {
		return func(n int, w http.ResponseWriter) bool {
			if n == at {
				w.WriteHeader(status)
				_, _ = io.WriteString(w, body+"\n\ndata: [DONE]\n\n")
			}
			return n == at
		}
	}
	const noText = `data: {"choices":[{"finish_reason":"stop"}]}`
	const noUsage = `data: {"choices":[{"delta":{"content":"a"},"finish_reason":"stop"}]}`
	both := quick("narrative code")
	dies := func(n int, _ http.ResponseWriter) bool {
		if n > 3 {
			panic(http.ErrAbortHandler)
		}
		return false
	}
	for name, tt := range map[string]struct {
		mode      string
		interfere fault
		options   Options
		cause     measure.Cause
		samples   int // of TTFT, over all shapes
	}{
		"one is refused":      {"", reply(2, 503, "busy"), both, measure.Refused, 3},
		"one has no text":     {"", reply(2, 200, noText), both, measure.BadReply, 3},
		"no usage":            {"", reply(1, 200, noUsage), quick(""), measure.NoUsage, 0},
		"too long":            {"", reply(1, 400, "maximum context length"), both, measure.ContextRefused, 2},
		"death":               {"", dies, quick(""), measure.Died, 3},
		"death among streams": {"", dies, quick("", 8, 16), measure.Died, 0},
		"a hang":              {"frozen", nil, quick(""), measure.Hung, 0},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t, standin.Config{Mode: tt.mode}, tt.interfere)
			if tt.cause == measure.Hung {
				server.FreezeAfter = 100 * time.Millisecond
			}
			run := Run(testkit.Bounded(t), server, tt.options, silent)
			samples := 0
			for _, shape := range ShapeNames() {
				samples += len(find(run, shape, "ttft").Samples)
			}
			if len(run.Failures) != 1 || run.Failures[0].Cause != tt.cause || samples != tt.samples || run.Partial {
				t.Errorf("got %d samples and %+v", samples, run.Failures)
			}
		})
	}
}

func TestAReplyInOneChunkGivesNoDecodeRate(t *testing.T) {
	server := serve(t, standin.Config{Mode: "buffered-stream"}, nil)
	for _, options := range []Options{quick("narrative"), quick("generation", 2)} {
		run := Run(t.Context(), server, options, silent)
		invented := slices.ContainsFunc(run.Figures, func(f results.Figure) bool {
			rates := []string{"decode", "per-stream", "aggregate-decode", "prefill"}
			return f.Mean <= 0 || slices.Contains(rates, f.Name)
		})
		testkit.Must(json.Marshal(run))(t)
		if invented || len(run.Figures) == 0 || len(run.Knees) > 0 || !noted(run, "all at once") {
			t.Errorf("got %+v", run)
		}
	}
}

func TestKnee(t *testing.T) {
	for name, tt := range map[string]struct {
		floor         float64
		slots, refuse int
		want          int
	}{
		"all hold":              {floor: 1, want: 4},
		"none holds":            {floor: 1e6, want: 0},
		"an error at four":      {floor: 1, refuse: 10, want: 2},
		"the server runs fewer": {floor: 1, slots: 2, want: 2},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t, standin.Config{}, func(n int, w http.ResponseWriter) bool {
				if n == tt.refuse {
					w.WriteHeader(http.StatusTooManyRequests)
				}
				return n == tt.refuse
			})
			options := quick("generation", 4, 1, 2, 2)
			options.Floor, server.Streams = tt.floor, tt.slots
			testkit.Equal(t, map[string]int{"generation": tt.want}, Run(t.Context(), server, options, silent).Knees)
		})
	}
}

func TestAnInterruptionKeepsWhatHadEnded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server := serve(t, standin.Config{}, func(n int, _ http.ResponseWriter) bool {
		if n == 3 {
			cancel()
		}
		return false
	})
	options := quick("")
	options.Warmups = 1
	run := Run(ctx, server, options, silent)
	if !run.Partial || len(run.Failures) > 0 || len(find(run, "narrative", "wall").Samples) != 1 {
		t.Errorf("got %+v", run)
	}
}

func TestOnlyTheVariantsCardsAreRecorded(t *testing.T) {
	server, rig := serve(t, standin.Config{}, nil), rigtest.NVLink()
	rig.Cards[0].Used, rig.Cards[1].Used = 23*topology.GiB, 20*topology.GiB
	rig.Cards[1].Holders = []topology.Holder{{Name: "private"}}
	server.Launch = &launch.Identity{Cards: []string{rig.Cards[1].ID()}}
	server.Probe = func(context.Context) (topology.Rig, error) { return rig, nil }
	run := Run(t.Context(), server, quick("generation", 1), silent)
	if len(run.Cards) != 1 || run.Cards[0].Holders != nil || find(run, "generation", "peak-memory").Mean != 20 {
		t.Errorf("got %+v", run)
	}
}

func TestARoundsFigures(t *testing.T) {
	var r round
	for _, seconds := range [][2]time.Duration{{1, 3}, {3, 5}} {
		timing := measure.Timing{TTFT: seconds[0] * time.Second, Wall: seconds[1] * time.Second, Deltas: 50}
		timing.Usage.PromptTokens, timing.Usage.CompletionTokens = 600, 100
		r.timings = append(r.timings, timing)
	}
	want := map[string]float64{
		"per-stream": 50, "aggregate": 40, "aggregate-decode": 50, "prefill": 400,
		"ttft": 2, "ttft-p95": 3, "ttft-worst": 3,
	}
	testkit.Equal(t, want, samplesOf(r, concurrent))
}

func samplesOf(r round, k kind) map[string]float64 {
	samples := map[string]float64{}
	for _, q := range quantities[k] {
		if value, known := q.sample(r); known {
			samples[q.name] = value
		}
	}
	return samples
}
