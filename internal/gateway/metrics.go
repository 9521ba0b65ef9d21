package gateway

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"club/internal/openai"
	"club/internal/switcher"
)

type counters struct {
	// byStatus counts answers by their HTTP status.
	byStatus         [600]atomic.Int64
	restarts, resent atomic.Int64
}

func (c *counters) answered(status int) { c.byStatus[min(status, len(c.byStatus)-1)].Add(1) }

// serveMetrics gives the gateway's own figures, then the engine's, so that one
// scrape target outlives every switch.
func (g *Gateway) serveMetrics(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	family := func(name, kind, help string) { fmt.Fprintf(w, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind) }
	state, serving := g.door.state(), 0
	if state.open != nil {
		serving = 1
	}
	family("club_serving", "gauge", "Whether a verified variant takes requests.")
	fmt.Fprintf(w, "club_serving{variant=%q} %d\n", state.seen.Variant, serving)
	family("club_requests_in_flight", "gauge", "Requests that the engine has.")
	fmt.Fprintln(w, "club_requests_in_flight", state.inFlight)
	family("club_requests_waiting", "gauge", "Requests that wait for a verified engine.")
	fmt.Fprintln(w, "club_requests_waiting", len(state.waiting))
	family("club_watchdog_restarts_total", "counter", "Restarts of a frozen engine.")
	fmt.Fprintln(w, "club_watchdog_restarts_total", g.counters.restarts.Load())
	family("club_requests_resent_total", "counter", "Requests queued again because their engine went away before it answered.")
	fmt.Fprintln(w, "club_requests_resent_total", g.counters.resent.Load())
	family("club_requests_total", "counter", "Answers, by HTTP status.")
	for status := range g.counters.byStatus {
		if n := g.counters.byStatus[status].Load(); n > 0 {
			fmt.Fprintf(w, "club_requests_total{code=\"%d\"} %d\n", status, n)
		}
	}
	if state.open == nil {
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
	defer cancel()
	if client, err := openai.New(state.open.URL, state.open.APIKey); err == nil {
		text, _ := client.MetricsText(ctx) // without them, the gateway's own stand
		_, _ = w.Write(text)
	}
}

// serveHealth is 200 when a request would be served, now or after a wait.
func (g *Gateway) serveHealth(w http.ResponseWriter, _ *http.Request) {
	seen, status := g.door.state().seen, http.StatusOK
	wakes := seen.State == switcher.Stopped && (g.OnDemand || g.Idle > 0 && seen.Variant != "")
	if seen.State != switcher.Serving && seen.State != switcher.Starting && !wakes {
		status = http.StatusServiceUnavailable
	}
	writeJSON(w, status, map[string]any{"state": seen.State})
}
