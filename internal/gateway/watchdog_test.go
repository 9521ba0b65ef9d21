package gateway

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestALongPrefillIsNotAFreeze(t *testing.T) {
	const patience, promptBytes = 3 * time.Minute, 60_000
	for name, test := range map[string]struct {
		metrics func(minute int) string
		// frozenAt is the minute of the verdict, or 0 for none in an hour.
		frozenAt int
	}{
		"the cache fills":   {func(minute int) string { return fmt.Sprintf("vllm:kv_cache_usage_perc %g\n", float64(minute)/100) }, 0},
		"nothing moves":     {func(int) string { return "vllm:kv_cache_usage_perc 0.5\n" }, 4},
		"no counters shown": {func(int) string { return "" }, 14},
	} {
		var text string
		engine := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }))
		start := time.Unix(0, 0)
		w, state, got := watchdog{patience: patience}, serving("a", start), 0
		state.open.URL, state.inFlight, state.inFlightBytes = engine.URL, 1, promptBytes
		for minute := 0; minute < 60 && got == 0; minute++ {
			text = test.metrics(minute)
			if w.judge(state, state.open.metrics(t.Context(), time.Minute), start.Add(time.Duration(minute)*time.Minute)) == frozen {
				got = minute
			}
		}
		if engine.Close(); got != test.frozenAt {
			t.Errorf("%s: frozen at minute %d, want %d", name, got, test.frozenAt)
		}
	}
}

func TestRestartsAreLimited(t *testing.T) {
	w, now := watchdog{}, time.Unix(0, 0)
	for range maxRestarts {
		if w.spendRestart(now) != frozen {
			t.Fatal("it gave up early")
		}
	}
	if w.spendRestart(now) != beyondHelp || w.spendRestart(now.Add(2*restartWindow)) != frozen {
		t.Error("the limit is not one of each hour")
	}
}
