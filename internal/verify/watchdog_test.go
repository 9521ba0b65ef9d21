package verify

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"club/internal/testkit"
)

// With the counter advancing at every reading, no load on the machine can fail this.
func TestWaitingBehindOtherClientsIsProgress(t *testing.T) {
	for _, kind := range []struct{ question, counter string }{
		{"France", "vllm:generation_tokens_total"},
		{"a walk", "vllm:kv_cache_usage_perc"},
		{"essay", "llamacpp:n_decode_total"},
	} {
		var readings atomic.Int64
		read := make(chan struct{})
		mux := http.NewServeMux()
		mux.HandleFunc("/metrics", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintln(w, kind.counter, readings.Add(1))
			select {
			case read <- struct{}{}:
			default:
			}
		})
		mux.Handle("/", intercept(t, healthy(t), func(_ http.ResponseWriter, request chat, pass func()) {
			for i := 0; request.asks(kind.question) && i < 20; i++ {
				select {
				case <-read:
				case <-time.After(time.Minute):
					t.Error("the gate does not read the counters while it waits")
					return
				case <-t.Context().Done():
				}
			}
			pass()
		}))
		target := quickTarget(serve(t, mux))
		target.Expect, target.FirstToken = &Features{}, 20*time.Millisecond
		wantOK(t, Run(t.Context(), target, nil))
	}
}

func TestEngineThatFreezesWithinAReplyFails(t *testing.T) {
	url := serve(t, intercept(t, healthy(t), func(w http.ResponseWriter, _ chat, _ func()) {
		fmt.Fprint(w, `data: {"choices": [{"delta": {"content": "One"}}]}`+"\n\n")
		_ = http.NewResponseController(w).Flush()
		<-t.Context().Done()
	}))
	target := quickTarget(url)
	target.NextToken = 40 * time.Millisecond
	wantCheck(t, Run(testkit.Bounded(t), target, nil), "completion", Fail, "frozen: it made no progress for 40ms")
}

func TestWholeReplyFromAFrozenEngineHasADeadline(t *testing.T) {
	target := fullTarget(serve(t, newEngine(t, fullEngine("frozen"))))
	target.FirstToken = 40 * time.Millisecond
	testkit.ErrorContains(t, Probe(testkit.Bounded(t), target), "frozen")
}

func TestWholeReplyGetsTimeForItsTokensWithoutCounters(t *testing.T) {
	g, _ := newGate(t.Context(), Target{FirstToken: time.Minute})
	defer g.halt(nil)
	g.progress.note(time.Second)
	if got, want := g.wholeReplyLimit(100), time.Minute+200*time.Second; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTimeLimitIsNamed(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	report := Run(ctx, Target{URL: serve(t, newEngine(t, fullEngine("frozen")))}, nil)
	testkit.Equal(t, false, report.OK)
	testkit.Contains(t, fmt.Sprintf("%#v", report.Checks), "the time limit was reached")
}
