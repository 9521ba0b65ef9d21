package standin

import (
	"fmt"
	"net/http"
	"sync/atomic"
)

type counters struct {
	waiting                       atomic.Int64
	promptTokens, generatedTokens atomic.Int64
	cachedTokens                  atomic.Int64
	cacheQueries, cacheHits       atomic.Int64
	drafts, acceptedTokens        atomic.Int64
}

func (e *engine) serveMetrics(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4")
	labels := fmt.Sprintf(`{engine="0",model_name=%q}`, e.Models[0])
	write := func(kind, name string, value int64) {
		fmt.Fprintf(w, "# TYPE %s %s\n%[1]s%[3]s %d\n", name, kind, labels, value)
	}
	// A request takes its slot before it stops waiting, so in this order none is missed.
	waiting := e.waiting.Load()
	running := int64(len(e.slots))
	if e.isLlamaCpp() {
		labels = ""
		write("gauge", "llamacpp:requests_processing", running)
		write("gauge", "llamacpp:requests_deferred", waiting)
		write("counter", "llamacpp:n_decode_total", e.generatedTokens.Load())
		return
	}
	write("gauge", "vllm:num_requests_running", running)
	write("gauge", "vllm:num_requests_waiting", waiting)
	write("counter", "vllm:prompt_tokens_total", e.promptTokens.Load())
	write("counter", "vllm:prompt_tokens_cached_total", e.cachedTokens.Load())
	write("counter", "vllm:generation_tokens_total", e.generatedTokens.Load())
	write("counter", "vllm:prefix_cache_queries_total", e.cacheQueries.Load())
	write("counter", "vllm:prefix_cache_hits_total", e.cacheHits.Load())
	if e.DraftDepth > 0 {
		drafts := e.drafts.Load()
		write("counter", "vllm:spec_decode_num_drafts_total", drafts)
		write("counter", "vllm:spec_decode_num_draft_tokens_total", drafts*int64(e.DraftDepth))
		write("counter", "vllm:spec_decode_num_accepted_tokens_total", e.acceptedTokens.Load())
		e.writePositions(w)
	}
}

// writePositions spreads the accepted tokens over a draft's places, the first filled first.
func (e *engine) writePositions(w http.ResponseWriter) {
	const name = "vllm:spec_decode_num_accepted_tokens_per_pos_total"
	fmt.Fprintf(w, "# TYPE %s counter\n", name)
	drafts, left := e.drafts.Load(), e.acceptedTokens.Load()
	for position := range e.DraftDepth {
		accepted := min(drafts, left)
		fmt.Fprintf(w, "%s{engine=\"0\",model_name=%q,position=\"%d\"} %d\n", name, e.Models[0], position, accepted)
		left -= accepted
	}
}
