package watch

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"club/internal/launch"
	"club/internal/measure"
	"club/internal/testkit"
	"club/internal/topology"
)

// fakeEngine serves the pages that a test gives it. An empty one is not found.
type fakeEngine struct {
	*httptest.Server
	pages atomic.Pointer[map[string]string]
}

func newEngine(t *testing.T, metrics, slots string) *fakeEngine {
	t.Helper()
	e := &fakeEngine{}
	e.set(metrics, slots)
	e.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page := (*e.pages.Load())[r.URL.Path]
		switch page {
		case "":
			http.NotFound(w, r)
		case "hang":
			<-r.Context().Done()
		default:
			fmt.Fprintln(w, page)
		}
	}))
	t.Cleanup(e.Close)
	return e
}

func (e *fakeEngine) set(metrics, slots string) {
	e.pages.Store(&map[string]string{"/v1/models": `{"data":[{"id":"m"}]}`, "/metrics": metrics, "/slots": slots})
}

func (e *fakeEngine) connect(ctx context.Context) (*measure.Server, error) {
	return measure.Open(ctx, e.URL, "", "")
}

func vllm(counters ...string) string { return "vllm:" + strings.Join(counters, "\nvllm:") }

func start(t *testing.T, options Options) *Sampler {
	t.Helper()
	options.Interval = time.Millisecond
	return testkit.Must(Start(t.Context(), options))(t)
}

// after takes a sample as if so much time had passed, to within a part in a thousand.
func after(t *testing.T, s *Sampler, passed time.Duration) Sample {
	t.Helper()
	s.last.at = time.Now().Add(-passed)
	return s.Next(t.Context())
}

var nearly = cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) <= 0.01*math.Abs(a+b) })

func TestVLLMCountersBecomeRates(t *testing.T) {
	e := newEngine(t, vllm("generation_tokens_total 100", "prompt_tokens_total 0", "num_preemptions_total 1",
		"spec_decode_num_drafts_total 10", "spec_decode_num_accepted_tokens_total 0"), "")
	s := start(t, Options{Connect: e.connect})
	e.set(vllm("generation_tokens_total 5100", "prompt_tokens_total 90000", "prompt_tokens_cached_total 60000",
		"num_preemptions_total 3", "num_requests_running 2", "num_requests_waiting 1",
		"spec_decode_num_drafts_total 110", "spec_decode_num_accepted_tokens_total 150",
		"kv_cache_usage_perc 0.95", "prefix_cache_queries_total 0", "prefix_cache_hits_total 0"), "")
	got := after(t, s, 100*time.Second)
	want := Sample{
		Time: got.Time, Seconds: got.Seconds, Source: Source{Model: "m", URL: e.URL},
		Prefill: new(300.0), Decode: new(50.0),
		Running: new(2), Waiting: new(1), KV: new(95.0), Acceptance: new(2.5), Preemptions: new(2),
		Findings: []Finding{Preempting, KVFull, Queued},
	}
	if diff := cmp.Diff(want, got, nearly); diff != "" {
		t.Errorf("sample (-want +got):\n%s", diff)
	}
}

func TestLlamaCppRepliesCountWhileTheyRun(t *testing.T) {
	counters := func(ended int) string {
		return fmt.Sprintf("llamacpp:tokens_predicted_total %d\nllamacpp:requests_processing 1", ended)
	}
	busy := func(decoding bool, tokens int) string {
		const format = `[{"is_processing":true,"next_token":[{"has_next_token":%t,"n_decoded":%d}]}]`
		return fmt.Sprintf(format, decoding, tokens)
	}
	e := newEngine(t, counters(0), busy(true, 100))
	s := start(t, Options{Connect: e.connect})
	for _, step := range []struct {
		name, metrics, slots string
		want                 *float64
	}{
		{"decoding", counters(0), busy(true, 600), new(5.0)},
		{"the next reads its prompt", counters(800), busy(false, 800), new(2.0)},
		{"it decodes", counters(800), busy(true, 300), new(3.0)},
		{"the counter lags", counters(800), "[]", nil},
		{"and catches up", counters(1200), "[]", nil},
		{"idle", counters(1200), "[]", new(0.0)},
		{"no slots", counters(1200), "", nil},
	} {
		e.set(step.metrics, step.slots)
		if diff := cmp.Diff(step.want, after(t, s, 100*time.Second).Decode, nearly); diff != "" {
			t.Errorf("%s (-want +got):\n%s", step.name, diff)
		}
	}
}

func TestSamplerFollowsTheServer(t *testing.T) {
	e := newEngine(t, vllm("generation_tokens_total 500"), "")
	s := start(t, Options{Connect: func(ctx context.Context) (*measure.Server, error) { return e.connect(ctx) }})
	expect := func(step, cause string, findings ...Finding) {
		t.Helper()
		got := s.Next(testkit.Bounded(t))
		rightRate := (got.Decode == nil) == (findings != nil)
		if !slices.Equal(got.Findings, findings) || !strings.HasPrefix(got.Error, cause) || !rightRate {
			t.Errorf("%s: got %+v, want %v with cause %q, and a rate only without findings", step, got, findings, cause)
		}
	}
	e.set(vllm("generation_tokens_total 7"), "")
	expect("counters fall", "", Restarted)
	expect("steady", "")
	e.set("hang", "")
	s.timeout = 50 * time.Millisecond
	expect("hung", "server-hung", Away)
	s.timeout = readTimeout
	e.Close()
	expect("dead", "server-died", Away)
	err := s.Run(t.Context(), Limit{Count: 2}, func(Sample) error { return nil })
	if measure.CauseOf(err) != measure.Died {
		t.Errorf("a run that ends without a server gave %v", err)
	}
	e = newEngine(t, vllm("generation_tokens_total 9000"), "")
	expect("moved", "", Restarted)
	expect("steady again", "")
}

func TestJitterOrAMissingCounterIsNoRestart(t *testing.T) {
	const started, tokens = "\nprocess_start_time_seconds ", "generation_tokens_total 500"
	both := vllm(tokens, "prompt_tokens_total 900")
	e := newEngine(t, both+started+"1000", "")
	s := start(t, Options{Connect: e.connect})
	for _, step := range []struct {
		name, metrics string
		want          []Finding
	}{
		{"the clock is nudged", both + started + "1000.99", nil},
		{"a counter is missing", vllm(tokens) + started + "1000.99", nil},
		{"the start is missing", both, nil},
		{"both are back", both + started + "1000", nil},
		{"a real restart", both + started + "1300", []Finding{Restarted}},
		{"which is told once", both + started + "1300", nil},
	} {
		e.set(step.metrics, "")
		if got := s.Next(t.Context()).Findings; !slices.Equal(got, step.want) {
			t.Errorf("%s: got %v, want %v", step.name, got, step.want)
		}
	}
}

func TestAServerWithoutMetricsIsNamed(t *testing.T) {
	for _, page := range []string{"", "<html>", "other_total 3", vllm("generation_tokens_total NaN")} {
		_, err := Start(t.Context(), Options{Connect: newEngine(t, page, "").connect})
		if measure.CauseOf(err) != NoMetrics {
			t.Errorf("%q: got %v", page, err)
		}
	}
}

func TestOnlyTheVariantsCardsAreShown(t *testing.T) {
	s := start(t, Options{
		Connect: newEngine(t, vllm("generation_tokens_total 0"), "").connect,
		Cards: func(context.Context) ([]topology.Usage, error) {
			return []topology.Usage{{UUID: "GPU-a"}, {Index: 1, UUID: "GPU-b"}}, nil
		},
	})
	s.server.Probe, s.server.Launch = topology.Probe, &launch.Identity{Cards: []string{"GPU-b"}}
	if diff := cmp.Diff([]topology.Usage{{Index: 1}}, s.Next(t.Context()).Cards); diff != "" {
		t.Errorf("cards (-want +got):\n%s", diff)
	}
}
