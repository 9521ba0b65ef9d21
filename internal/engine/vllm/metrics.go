package vllm

import (
	"context"

	"club/internal/engine"
	"club/internal/openai"
)

var metrics = engine.Metrics{
	Names: map[string]engine.Figure{
		"vllm:num_requests_running":                  engine.RunningRequests,
		"vllm:num_requests_waiting":                  engine.WaitingRequests,
		"vllm:kv_cache_usage_perc":                   engine.KVUsage,
		"vllm:gpu_cache_usage_perc":                  engine.KVUsage, // its older name
		"vllm:generation_tokens_total":               engine.GeneratedTokens,
		"vllm:prompt_tokens_total":                   engine.PromptTokens,
		"vllm:prompt_tokens_cached_total":            engine.CachedPromptTokens,
		"vllm:num_preemptions_total":                 engine.Preemptions,
		"vllm:prefix_cache_queries_total":            engine.PrefixQueries,
		"vllm:prefix_cache_hits_total":               engine.PrefixHits,
		"vllm:spec_decode_num_drafts_total":          engine.Drafts,
		"vllm:spec_decode_num_draft_tokens_total":    engine.DraftTokens,
		"vllm:spec_decode_num_accepted_tokens_total": engine.AcceptedTokens,
	},
	AcceptedByPosition: "vllm:spec_decode_num_accepted_tokens_per_pos_total",
	PositionLabel:      "position",
	Props:              askProps,
}

func askProps(ctx context.Context, client *openai.Client) engine.Props {
	var answer struct{ Version string }
	if client.GetJSON(ctx, "/version", &answer) != nil || answer.Version == "" {
		return engine.Props{}
	}
	return engine.Props{Version: "vLLM " + answer.Version}
}
