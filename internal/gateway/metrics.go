package gateway

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"club/internal/switcher"
)

func (g *Gateway) countAnswer(status int) { g.answers[min(status, len(g.answers)-1)].Add(1) }

// serveMetrics gives the gateway's own figures, then the engine's, so that one
// scrape target outlives every switch.
func (g *Gateway) serveMetrics(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	family := func(name, kind, help string) {
		fmt.Fprintf(w, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
	}
	single := func(name, kind string, value any, help string) {
		family(name, kind, help)
		fmt.Fprintln(w, name, value)
	}
	state, serving := g.supervisor.queue.state(), 0
	if state.serving != nil {
		serving = 1
	}
	family("club_serving", "gauge", "Whether a verified variant takes requests.")
	fmt.Fprintf(w, "club_serving{variant=%q} %d\n", state.backend.Variant, serving)
	single("club_requests_in_flight", "gauge", state.inFlight, "Requests that the engine has.")
	single("club_requests_waiting", "gauge", len(state.waiting), "Requests that wait for a verified engine.")
	single("club_watchdog_restarts_total", "counter", g.supervisor.restarts.Load(), "Restarts of a frozen engine.")
	single("club_requests_resent_total", "counter", g.supervisor.resent.Load(),
		"Requests queued again because their engine went away before it answered.")
	family("club_requests_total", "counter", "Answers, by HTTP status.")
	for status := range g.answers {
		if n := g.answers[status].Load(); n > 0 {
			fmt.Fprintf(w, "club_requests_total{code=\"%d\"} %d\n", status, n)
		}
	}
	if state.serving != nil {
		ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
		defer cancel()
		text, _ := state.serving.client.Get(ctx, "/metrics") // without them, the gateway's own stand
		_, _ = w.Write(text)
	}
}

// serveHealth is 200 when a request would be served, now or after a wait.
func (g *Gateway) serveHealth(w http.ResponseWriter, _ *http.Request) {
	backend, status := g.supervisor.queue.state().backend, http.StatusOK
	wakes := backend.State == switcher.Stopped && (g.OnDemand || g.Idle > 0 && backend.Variant != "")
	if backend.State != switcher.Serving && backend.State != switcher.Starting && !wakes {
		status = http.StatusServiceUnavailable
	}
	writeJSON(w, status, map[string]any{"state": backend.State})
}
