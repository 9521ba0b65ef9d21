package standin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

const maxRequestBytes = 16 << 20

type request struct {
	Model    string `json:"model"`
	Messages []struct {
		Content string `json:"content"`
	} `json:"messages"`
	Tools []struct {
		Function struct {
			Name string `json:"name"`
		} `json:"function"`
	} `json:"tools"`
	ToolChoice  string `json:"tool_choice"`
	MaxTokens   int    `json:"max_tokens"`
	IgnoreEOS   bool   `json:"ignore_eos"`
	Seed        int    `json:"seed"`
	CacheSalt   string `json:"cache_salt"`
	CachePrompt *bool  `json:"cache_prompt"`
	Template    struct {
		Thinking bool `json:"enable_thinking"`
	} `json:"chat_template_kwargs"`
	Stream        bool `json:"stream"`
	StreamOptions struct {
		Usage bool `json:"include_usage"`
	} `json:"stream_options"`

	prompt                     string
	promptTokens, cachedTokens int
}

func (r *request) question() string { return r.Messages[len(r.Messages)-1].Content }

// admit reads a request, or refuses it as vLLM would and returns nil.
func (e *engine) admit(w http.ResponseWriter, r *http.Request) *request {
	refuse := func(status int, format string, args ...any) *request {
		writeJSON(w, status, errorBody(status, fmt.Sprintf(format, args...)))
		return nil
	}
	var req request
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&req); err != nil {
		return refuse(http.StatusBadRequest, "%v", err)
	}
	for _, message := range req.Messages {
		req.prompt += message.Content + "\n"
	}
	req.promptTokens = len(strings.Fields(req.prompt))
	req.MaxTokens = cmp.Or(req.MaxTokens, e.Context-req.promptTokens)

	switch {
	case len(req.Messages) == 0:
		return refuse(http.StatusBadRequest, "messages must not be empty")
	case req.Model != "" && !slices.Contains(e.Models, req.Model):
		return refuse(http.StatusNotFound, "The model `%s` does not exist.", req.Model)
	case len(req.Tools) > 0 && !e.Tools:
		return refuse(http.StatusBadRequest,
			`"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set`)
	case req.MaxTokens < 1 || req.MaxTokens > e.Context-req.promptTokens:
		return refuse(http.StatusBadRequest,
			"This model's maximum context length is %d tokens. "+
				"However, you requested %d output tokens and your prompt contains %d input tokens.",
			e.Context, req.MaxTokens, req.promptTokens)
	}
	return &req
}
