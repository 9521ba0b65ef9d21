package monitor

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/openai"
	"club/internal/testkit"
)

// serving returns the client of a server that has these pages, by their paths.
func serving(t *testing.T, pages map[string]string) *openai.Client {
	mux := http.NewServeMux()
	for path, page := range pages {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return testkit.Must(openai.New(server.URL, ""))(t)
}

func read(t *testing.T, metrics string) (Reading, error) {
	return Read(t.Context(), serving(t, map[string]string{"/metrics": metrics}), time.Minute)
}

// The files under testdata are the output of vLLM 0.25.1 (with n-gram drafts) and
// llama.cpp b9222, serving SmolLM2-135M-Instruct on a CPU. vLLM's metrics are trimmed.
func recorded(t *testing.T, file string) string {
	return string(testkit.Must(os.ReadFile("testdata/" + file))(t))
}

func TestFiguresAreSummedOverTheirLabels(t *testing.T) {
	reading, err := read(t, `vllm:num_requests_running{engine="0"} 2.0
vllm:num_requests_running{engine="1"} 1.0
vllm:num_requests_waiting{engine="0"} 4.0
vllm:num_requests_waiting_by_reason{engine="0",reason="capacity"} 4.0
`)
	if n, known := reading.InFlight(); err != nil || n != 7 || !known {
		t.Errorf("got %d, %v, %v", n, known, err)
	}
	reading, err = read(t, "<html>\n")
	testkit.ErrorContains(t, err, "not Prometheus text")
	if _, known := reading.InFlight(); known {
		t.Error("a failed reading knows what is in flight")
	}
}

func TestRealVLLM(t *testing.T) {
	reading := testkit.Must(read(t, recorded(t, "vllm/metrics.txt")))(t)
	inFlight, known := reading.InFlight()
	activity, _ := reading.Activity()
	queries, hits := reading.Figures[engine.PrefixQueries], reading.Figures[engine.PrefixHits]
	testkit.Equal(t, []any{0, true, 1249.0 + 535, 1249.0, 384.0}, []any{inFlight, known, activity, queries, hits})
	drafts, _ := reading.Speculation()
	testkit.Equal(t, openai.Speculation{Drafts: 25, DraftTokens: 75, AcceptedTokens: 51}, drafts)
	testkit.Equal(t, map[int]float64{0: 19, 1: 18, 2: 14}, reading.AcceptedAt)

	client := serving(t, map[string]string{"/version": `{"version": "0.25.1"}`})
	testkit.Equal(t, engine.Props{Version: "vLLM 0.25.1"}, Props(t.Context(), client))
}

func TestRealLlamaCpp(t *testing.T) {
	reading := testkit.Must(read(t, recorded(t, "llamacpp/metrics.txt")))(t)
	inFlight, _ := reading.InFlight()
	activity, _ := reading.Activity()
	_, speculates := reading.Speculation()
	testkit.Equal(t, []any{1, 119.0 + 5267 + 104, false}, []any{inFlight, activity, speculates})

	// Started with --ctx-size 8192 --parallel 2.
	client := serving(t, map[string]string{"/props": recorded(t, "llamacpp/props.json")})
	want := engine.Props{Context: 4096, ContextPadding: 256, Streams: 2, NoTools: true, DraftsInReply: true}
	got := Props(t.Context(), client)
	testkit.Contains(t, got.Version, "llama.cpp b")
	got.Version = ""
	testkit.Equal(t, want, got)
}

func TestEveryEngineCanBeAskedAboutItself(t *testing.T) {
	for _, e := range engines.All {
		if e.Metrics.Props == nil {
			t.Fatalf("%s has no Metrics.Props", e.Name)
		}
	}
	testkit.Equal(t, engine.Props{}, Props(t.Context(), serving(t, nil)))
}

func TestRestarts(t *testing.T) {
	const tokens, prompt = "vllm:generation_tokens_total ", "vllm:prompt_tokens_total "
	const start, steps = "process_start_time_seconds ", "llamacpp:n_decode_total "
	for name, test := range map[string]struct {
		readings []string
		want     string // of the last one
	}{
		"counters rise":            {[]string{tokens + "5", tokens + "5", tokens + "9"}, ""},
		"a counter is missed once": {[]string{prompt + "5", tokens + "1", prompt + "5"}, ""},
		"the start is missed once": {[]string{start + "1000", tokens + "1", start + "1000"}, ""},
		"the clock is nudged":      {[]string{start + "1000", start + "1004", start + "1008"}, ""},
		"a counter falls":          {[]string{tokens + "500", "", tokens + "9"}, "generated tokens fell from 500 to 9"},
		"the prompts' falls":       {[]string{prompt + "500", prompt + "9"}, "prompt tokens fell from 500 to 9"},
		"the steps' falls":         {[]string{steps + "500", steps + "0"}, "fell from 500 to 0"},
		"the process is newer":     {[]string{start + "1000", "", start + "1300"}, "its process started again"},
	} {
		var process Process
		var errs []string
		for _, text := range test.readings {
			next, err := process.Update(testkit.Must(read(t, text+"\n"))(t), time.Time{})
			if err != nil {
				errs = append(errs, err.Error())
			}
			process = next
		}
		got := strings.Join(errs, "; ")
		if len(errs) != min(1, len(test.want)) || !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestARestartOfTheContainerIsToldOnce(t *testing.T) {
	started := time.Unix(1000, 0)
	process := testkit.Must(Process{}.Update(Reading{}, started))(t)
	process = testkit.Must(process.Update(Reading{}, time.Time{}))(t)
	process, err := process.Update(Reading{}, started.Add(time.Second))
	testkit.ErrorContains(t, err, "its container started again")
	testkit.Must(process.Update(Reading{}, started.Add(time.Second)))(t)
}

func TestCachedSince(t *testing.T) {
	type figures = map[engine.Figure]float64
	lookups := func(hits, queries float64) figures {
		return figures{engine.PrefixHits: hits, engine.PrefixQueries: queries}
	}
	prompts := func(cached, all float64) figures {
		counted := lookups(all, all)
		counted[engine.CachedPromptTokens], counted[engine.PromptTokens] = cached, all
		return counted
	}
	const unknown = -1
	for name, tt := range map[string]struct {
		from, to figures
		want     float64
	}{
		"prompts before lookups": {prompts(10, 100), prompts(85, 200), 0.75},
		"no hit":                 {prompts(10, 100), prompts(10, 200), 0},
		"only lookups":           {lookups(10, 100), lookups(60, 200), 0.5},
		"no lookup":              {lookups(0, 0), lookups(0, 0), unknown},
		"no cache is counted":    {figures{engine.PromptTokens: 1}, figures{engine.PromptTokens: 9}, unknown},
		"a failed first reading": {nil, prompts(85, 200), unknown},
		"a restart":              {prompts(85, 200), prompts(10, 100), unknown},
	} {
		got, known := Reading{Figures: tt.to}.CachedSince(Reading{Figures: tt.from})
		if !known {
			got = unknown
		}
		if got != tt.want {
			t.Errorf("%s: got %v, want %v", name, got, tt.want)
		}
	}
}
