package gateway

import (
	"encoding/json"
	"net/http"
	"strings"

	"club/internal/launch"
	"club/internal/measure/watch"
	"club/internal/remedy"
	"club/internal/switcher"
	"club/internal/switcher/state"
	"club/internal/topology"
	"club/internal/verify"
)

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
