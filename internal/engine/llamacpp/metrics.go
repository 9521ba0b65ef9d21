package llamacpp

import (
	"context"

	"club/internal/engine"
	"club/internal/openai"
)

// llama.cpp serves /metrics only with --metrics.
var metrics = engine.Metrics{
	Names: map[string]engine.Figure{
		"llamacpp:requests_processing":    engine.RunningRequests,
		"llamacpp:requests_deferred":      engine.WaitingRequests,
		"llamacpp:kv_cache_usage_ratio":   engine.KVUsage,
		"llamacpp:tokens_predicted_total": engine.GeneratedTokens,
		"llamacpp:prompt_tokens_total":    engine.PromptTokens,
		"llamacpp:n_decode_total":         engine.Steps,
	},
	Props:      askProps,
	Unfinished: askSlots,
}

func askProps(ctx context.Context, client *openai.Client) (props engine.Props) {
	var answer struct {
		Build    string `json:"build_info"`
		Settings struct {
			Context int `json:"n_ctx"` // of one slot, so it may be a fraction of --ctx-size
		} `json:"default_generation_settings"`
		Slots    int `json:"total_slots"`
		Template struct {
			Tools *bool `json:"supports_tools"`
		} `json:"chat_template_caps"`
	}
	if client.GetJSON(ctx, "/props", &answer) != nil {
		return props
	}
	if answer.Slots > 0 {
		props = engine.Props{
			Context: answer.Settings.Context, ContextPadding: 256, Streams: answer.Slots, DraftsInReply: true,
			NoTools: answer.Template.Tools != nil && !*answer.Template.Tools,
		}
	}
	if answer.Build != "" {
		props.Version = "llama.cpp " + answer.Build
	}
	return props
}

func askSlots(ctx context.Context, client *openai.Client) (work engine.Unfinished, known bool) {
	var slots []struct {
		Busy bool `json:"is_processing"`
		Next []struct {
			// Until a request has read its prompt, Decoded is that of the one before.
			Decoding bool    `json:"has_next_token"`
			Decoded  float64 `json:"n_decoded"`
		} `json:"next_token"`
	}
	if client.GetJSON(ctx, "/slots", &slots) != nil {
		return work, false
	}
	for _, slot := range slots {
		switch {
		case !slot.Busy:
		case len(slot.Next) > 0 && slot.Next[0].Decoding && slot.Next[0].Decoded > 0:
			work.GeneratedTokens += slot.Next[0].Decoded
		default:
			work.Prefilling = true
		}
	}
	return work, slots != nil
}
