// Package monitor reads a running server, whichever engine it is, and tells when
// it has frozen or restarted.
package monitor

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	prometheus "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/openai"
)

// Read asks a server for its figures. With an error, the reading knows nothing.
func Read(ctx context.Context, client *openai.Client, timeout time.Duration) (Reading, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	text, err := client.Get(ctx, "/metrics")
	if err != nil {
		return Reading{}, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(text))
	if err != nil {
		return Reading{}, fmt.Errorf("/metrics is not Prometheus text: %s", client.Quote(err.Error()))
	}
	return newReading(families), nil
}

// Props returns what a server says about itself, which may be nothing.
func Props(ctx context.Context, client *openai.Client) engine.Props {
	for _, e := range engines.All {
		if e.Metrics.Props == nil {
			continue
		}
		if props := e.Metrics.Props(ctx, client); props != (engine.Props{}) {
			return props
		}
	}
	return engine.Props{}
}

// Reading is a server's figures at one moment. The zero value knows nothing.
type Reading struct {
	// Figures holds those that the server has, each summed over its labels.
	Figures map[engine.Figure]float64
	// AcceptedAt holds the total of accepted tokens at each place in a draft, from 0.
	AcceptedAt map[int]float64

	// source is the engine whose names the figures came under.
	source engine.Metrics
}

func newReading(families map[string]*prometheus.MetricFamily) Reading {
	r := Reading{Figures: map[engine.Figure]float64{}, AcceptedAt: map[int]float64{}}
	r.add(engine.ProcessStart, families["process_start_time_seconds"]) // Prometheus's own name
	for _, e := range engines.All {
		for name, figure := range e.Metrics.Names {
			if family, found := families[name]; found {
				r.add(figure, family)
				r.source = e.Metrics
			}
		}
	}
	for _, sample := range families[r.source.AcceptedByPosition].GetMetric() {
		for _, label := range sample.GetLabel() {
			position, err := strconv.Atoi(label.GetValue())
			if err == nil && label.GetName() == r.source.PositionLabel {
				r.AcceptedAt[position] += valueOf(sample)
			}
		}
	}
	return r
}

func (r Reading) add(figure engine.Figure, family *prometheus.MetricFamily) {
	for _, sample := range family.GetMetric() {
		if value := valueOf(sample); !math.IsNaN(value) && !math.IsInf(value, 0) {
			r.Figures[figure] += value
		}
	}
}

func valueOf(sample *prometheus.Metric) float64 {
	return sample.GetCounter().GetValue() + sample.GetGauge().GetValue() + sample.GetUntyped().GetValue()
}

func (r Reading) sum(figures ...engine.Figure) (sum float64, known bool) {
	for _, figure := range figures {
		value, found := r.Figures[figure]
		sum, known = sum+value, known || found
	}
	return sum, known
}

// InFlight returns the number of requests that are running or waiting.
func (r Reading) InFlight() (requests int, known bool) {
	sum, known := r.sum(engine.RunningRequests, engine.WaitingRequests)
	return int(sum), known
}

// Activity returns a figure that changes while the engine works for any client,
// and stands still when it is idle or frozen. Its size means nothing.
func (r Reading) Activity() (mark float64, known bool) {
	// Tokens may be counted only as a prefill or a reply ends. Until then the cache and the steps show the work.
	return r.sum(engine.GeneratedTokens, engine.PromptTokens, engine.KVUsage, engine.Steps)
}

// Unfinished asks the server for the work that the reading's GeneratedTokens leaves out.
func (r Reading) Unfinished(ctx context.Context, client *openai.Client) (work engine.Unfinished, known bool) {
	if r.source.Unfinished == nil {
		return work, true
	}
	work, known = r.source.Unfinished(ctx, client)
	return work, known || r.Figures[engine.RunningRequests] <= 0
}

// Speculation returns the totals since the engine started. They exist only with a drafter.
func (r Reading) Speculation() (total openai.Speculation, known bool) {
	drafts, known := r.Figures[engine.Drafts]
	return openai.Speculation{
		Drafts:         int(drafts),
		DraftTokens:    int(r.Figures[engine.DraftTokens]),
		AcceptedTokens: int(r.Figures[engine.AcceptedTokens]),
	}, known
}

// CachedSince returns the share of all prompt tokens since an earlier reading that the prefix cache held.
func (r Reading) CachedSince(earlier Reading) (share float64, known bool) {
	share, known = r.shareSince(earlier, engine.CachedPromptTokens, engine.PromptTokens)
	if known {
		return share, true
	}
	// Second best: vLLM counts a lookup again at each step in which the request finds no room.
	return r.shareSince(earlier, engine.PrefixHits, engine.PrefixQueries)
}

func (r Reading) shareSince(earlier Reading, part, whole engine.Figure) (share float64, known bool) {
	_, countedThen := earlier.Figures[part]
	_, countedNow := r.Figures[part]
	some, all := r.Figures[part]-earlier.Figures[part], r.Figures[whole]-earlier.Figures[whole]
	if !countedThen || !countedNow || all <= 0 || some < 0 || some > all {
		return 0, false
	}
	return some / all, true
}
