package watch

import (
	"math"
	"time"

	"club/internal/openai"
)

// reading is an engine's counters at one moment.
type reading struct {
	at      time.Time
	metrics openai.Metrics
	// generated includes the tokens of requests that have not ended.
	generated  *float64
	prefilling bool
}

var generatedTotal = []string{"vllm:generation_tokens_total", "llamacpp:tokens_predicted_total"}

func (r reading) sum(names ...string) *float64 {
	if value, known := r.metrics.Sum(names...); known && value >= 0 {
		return &value
	}
	return nil
}

// prompt counts the tokens that were computed, as vLLM's log does.
func (r reading) prompt() *float64 {
	total := r.sum("vllm:prompt_tokens_total", "llamacpp:prompt_tokens_total")
	if total != nil {
		*total -= orZero(r.sum("vllm:prompt_tokens_cached_total"))
	}
	return total
}

// restartedSince reports whether another process has taken the place of the earlier one.
func (r reading) restartedSince(earlier reading) bool {
	const started = "process_start_time_seconds"
	fell := func(names ...string) bool { return orZero(r.sum(names...)) < orZero(earlier.sum(names...)) }
	return fell(generatedTotal...) || fell("vllm:prompt_tokens_total", "llamacpp:prompt_tokens_total") ||
		orZero(r.sum(started)) != orZero(earlier.sum(started))
}

// gauges fills in what one reading tells.
func (r reading) gauges(s *Sample) {
	s.Running = whole(r.sum("vllm:num_requests_running", "llamacpp:requests_processing"))
	s.Waiting = whole(r.sum("vllm:num_requests_waiting", "llamacpp:requests_deferred"))
	s.KV = ratio(r.sum("vllm:kv_cache_usage_perc", "vllm:gpu_cache_usage_perc", "llamacpp:kv_cache_usage_ratio"), new(1.0), 100)
	s.PrefixHits = ratio(r.sum("vllm:prefix_cache_hits_total"), r.sum("vllm:prefix_cache_queries_total"), 100)
}

// rates fills in what takes two readings.
func (r reading) rates(s *Sample, earlier reading) {
	gain := func(name string) *float64 { return growth(earlier.sum(name), r.sum(name)) }
	seconds := new(r.at.Sub(earlier.at).Seconds())
	s.Prefill = ratio(growth(earlier.prompt(), r.prompt()), seconds, 1)
	s.Decode = ratio(growth(earlier.generated, r.generated), seconds, 1)
	s.Preemptions = whole(gain("vllm:num_preemptions_total"))
	if accepted := ratio(gain("vllm:spec_decode_num_accepted_tokens_total"), gain("vllm:spec_decode_num_drafts_total"), 1); accepted != nil {
		s.Acceptance = new(rounded(1 + *accepted))
	}
}

func growth(from, to *float64) *float64 {
	if from == nil || to == nil || *to < *from {
		return nil
	}
	return new(*to - *from)
}

// plausible is more than any figure of a real engine, and keeps sums finite.
const plausible = 1e12

func ratio(part, of *float64, scale float64) *float64 {
	if part == nil || orZero(of) <= 0 || *part / *of > plausible {
		return nil
	}
	return new(rounded(scale * *part / *of))
}

func whole(value *float64) *int {
	if value == nil || *value > math.MaxInt32 {
		return nil
	}
	return new(int(*value))
}

// rounded keeps two decimals. Adding 0 turns -0 into 0.
func rounded(value float64) float64 { return math.Round(value*100)/100 + 0 }
