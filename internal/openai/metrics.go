package openai

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// Metrics is one reading of /metrics, each counter and gauge summed over its
// labels. The zero value knows nothing.
type Metrics struct {
	values map[string]float64
	// byPosition holds the accepted tokens at each place in a draft.
	byPosition map[int]float64
}

// MetricsText returns /metrics as the engine sends it.
func (c *Client) MetricsText(ctx context.Context) ([]byte, error) {
	return c.fetch(ctx, "/metrics", nil)
}

// Metrics reads the engine's counters. llama.cpp serves them only with --metrics.
func (c *Client) Metrics(ctx context.Context) (Metrics, error) {
	text, err := c.MetricsText(ctx)
	if err != nil {
		return Metrics{}, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(text))
	if err != nil {
		return Metrics{}, fmt.Errorf("/metrics is not Prometheus text: %s", c.Quote(err.Error()))
	}
	values := make(map[string]float64, len(families))
	for name, family := range families {
		for _, sample := range family.GetMetric() {
			value := sample.GetCounter().GetValue() + sample.GetGauge().GetValue() + sample.GetUntyped().GetValue()
			if !math.IsNaN(value) && !math.IsInf(value, 0) {
				values[name] += value
			}
		}
	}
	byPosition := map[int]float64{}
	for _, sample := range families["vllm:spec_decode_num_accepted_tokens_per_pos_total"].GetMetric() {
		for _, label := range sample.GetLabel() {
			if position, err := strconv.Atoi(label.GetValue()); err == nil && label.GetName() == "position" {
				byPosition[position] += sample.GetCounter().GetValue() + sample.GetUntyped().GetValue()
			}
		}
	}
	return Metrics{values, byPosition}, nil
}

// AcceptedByPosition returns vLLM's totals of accepted tokens, from a draft's first place on.
func (m Metrics) AcceptedByPosition() (totals []float64) {
	for position := range len(m.byPosition) {
		totals = append(totals, m.byPosition[position])
	}
	return totals
}

// InFlight returns the number of requests that are running or waiting.
func (m Metrics) InFlight() (n int, known bool) {
	sum, known := m.Sum("vllm:num_requests_running", "vllm:num_requests_waiting",
		"llamacpp:requests_processing", "llamacpp:requests_deferred")
	return int(sum), known
}

// Activity returns a figure that changes while the engine works for any client,
// and stands still when it is idle or frozen. Its size means nothing.
func (m Metrics) Activity() (mark float64, known bool) {
	// Prompt tokens are counted only once a prefill ends, as are llama.cpp's
	// generated ones. Until then cache usage and decode calls show the work.
	return m.Sum("vllm:generation_tokens_total", "vllm:prompt_tokens_total", "vllm:kv_cache_usage_perc",
		"llamacpp:tokens_predicted_total", "llamacpp:n_decode_total")
}

// PrefixCache returns how many tokens vLLM has looked up in its prefix cache and
// how many it found. With the cache off, both stay 0.
func (m Metrics) PrefixCache() (queries, hits int) {
	return int(m.values["vllm:prefix_cache_queries_total"]), int(m.values["vllm:prefix_cache_hits_total"])
}

// Speculation counts the work of speculative decoding.
type Speculation struct {
	Drafts, DraftTokens, AcceptedTokens int
}

// Speculation returns vLLM's totals since it started. They exist only with a drafter.
func (m Metrics) Speculation() (total Speculation, known bool) {
	drafts, known := m.Sum("vllm:spec_decode_num_drafts_total")
	return Speculation{
		Drafts:         int(drafts),
		DraftTokens:    int(m.values["vllm:spec_decode_num_draft_tokens_total"]),
		AcceptedTokens: int(m.values["vllm:spec_decode_num_accepted_tokens_total"]),
	}, known
}

// Sum adds up those of the named counters and gauges that the engine has.
func (m Metrics) Sum(names ...string) (sum float64, known bool) {
	for _, name := range names {
		value, ok := m.values[name]
		sum, known = sum+value, known || ok
	}
	return sum, known
}
