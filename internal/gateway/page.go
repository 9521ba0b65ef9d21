package gateway

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"club/internal/launch"
	"club/internal/measure"
	"club/internal/measure/watch"
	"club/internal/remedy"
	"club/internal/switcher"
	"club/internal/switcher/state"
	"club/internal/topology"
	"club/internal/verify"
)

//go:embed assets
var assets embed.FS

func servePage(w http.ResponseWriter, r *http.Request) {
	// No outside assets, and no framing, by which another page could have the switch button clicked.
	w.Header().Set("Content-Security-Policy",
		"default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, assets, path.Join("assets", path.Base(cmp.Or(r.PathValue("file"), "index.html"))))
}

// State is all that the page shows.
type State struct {
	Status   switcher.Status `json:"status"`
	InFlight int             `json:"in_flight"`
	Waiting  int             `json:"waiting"`
	// Error is why the gateway's last switch, wake or restart failed.
	Error    string         `json:"error,omitempty"`
	Checks   []verify.Check `json:"checks"`
	Rig      topology.Rig   `json:"rig"`
	Variants []launch.Offer `json:"variants"`
	History  []state.Switch `json:"history"`
	Samples  []watch.Sample `json:"samples"`
}

func (g *Gateway) serveState(w http.ResponseWriter, r *http.Request) {
	const historyLength = 12
	s := g.supervisor
	survey, now := g.surveys.get(r.Context()), s.queue.state()
	shown := State{
		Status: now.backend.Status, InFlight: now.inFlight, Waiting: len(now.waiting), Checks: now.backend.Checks,
		Rig: survey.Rig, Variants: survey.Offers, History: s.slot.History(historyLength), Samples: s.charts.recent(),
	}
	// A later switch, from wherever, makes it old news.
	last := s.lastFailure.Load()
	if last != nil && (len(shown.History) == 0 || shown.History[0].Time.Before(last.at)) {
		shown.Error = strings.TrimSpace(last.err.Error() + "\n" + remedy.Of(last.err))
	}
	writeJSON(w, http.StatusOK, shown)
}

// serveSwitch takes a registered variant's name and nothing else.
func (g *Gateway) serveSwitch(w http.ResponseWriter, r *http.Request) {
	const maxBody = 1 << 10
	var asked struct{ Variant string }
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&asked) != nil {
		g.fail(w, apiError{http.StatusBadRequest, "bad_request", `send {"variant": "NAME"} and nothing else`})
		return
	}
	offer, found := g.surveys.offer(r.Context(), asked.Variant)
	switch {
	case !found:
		g.fail(w, modelNotFound("there is no such variant"))
		return
	case !offer.Runnable:
		g.fail(w, apiError{http.StatusConflict, "not_runnable", offer.Name + " cannot run here: " + offer.Reason})
		return
	}
	if begun := g.supervisor.requestSwitch(r.Context(), offer.Name); !begun {
		g.fail(w, apiError{http.StatusConflict, "busy", "another switch is in progress"})
		return
	}
	writeJSON(w, http.StatusAccepted, map[string]string{"variant": offer.Name})
}

const (
	sampleInterval = time.Second
	keptSamples    = 180
	// watchedFor is how long sampling goes on after the page last asked. Reading
	// the cards for nobody would keep them from their lowest power.
	watchedFor = time.Minute
)

// charts samples the engine while somebody has the page open.
type charts struct {
	mu      sync.Mutex
	asked   time.Time
	samples []watch.Sample
}

func (c *charts) recent() []watch.Sample {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.asked = time.Now()
	return slices.Clone(c.samples)
}

var errUnwatched = errors.New("nobody is watching")

func (c *charts) add(samples ...watch.Sample) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.asked) > watchedFor {
		c.samples = nil
		return errUnwatched
	}
	c.samples = append(c.samples[max(0, len(c.samples)+len(samples)-keptSamples):], samples...)
	return nil
}

func (c *charts) run(ctx context.Context, q *queue) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(sampleInterval):
		}
		if serving, _ := q.upstreams(); serving != nil && c.add() == nil {
			c.follow(ctx, q)
		}
	}
}

func (c *charts) follow(ctx context.Context, q *queue) {
	cards := topology.NewMonitor()
	defer cards.Close()
	connect := func(ctx context.Context) (*measure.Server, error) {
		serving, _ := q.upstreams()
		if serving == nil {
			return nil, errors.New("no variant is serving")
		}
		return measure.Open(ctx, serving.URL, serving.APIKey, "")
	}
	sampler, err := watch.Start(ctx, watch.Options{Interval: sampleInterval, Cards: cards.Read, Connect: connect})
	if err == nil { // else the charts stay empty, as for an engine without metrics
		_ = sampler.Run(ctx, watch.Limit{}, func(sample watch.Sample) error { return c.add(sample) })
	}
}
