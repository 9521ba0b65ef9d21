package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const chatPath = "/v1/chat/completions"

// Reply is a finished completion, the same whether it came whole or streamed.
type Reply struct {
	Content      string
	Reasoning    string
	ToolCalls    []ToolCall
	FinishReason string
	Usage        Usage
	// Timings is nil except from llama.cpp.
	Timings *Timings
}

// ToolCall is the model's call of a tool. Arguments is meant to be JSON.
type ToolCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Usage is the server's count of tokens. One delta of a stream may hold several.
type Usage struct {
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
	// Details come from vLLM only with --enable-prompt-tokens-details.
	Details *PromptDetails `json:"prompt_tokens_details"`
}

// PromptDetails tells more of a prompt's tokens.
type PromptDetails struct {
	Cached *int `json:"cached_tokens"`
}

// CachedTokens returns how much of the prompt came from the prefix cache, if the server said.
func (r Reply) CachedTokens() (tokens int, known bool) {
	switch {
	case r.Usage.Details != nil && r.Usage.Details.Cached != nil:
		return *r.Usage.Details.Cached, true
	case r.Timings != nil:
		// The sum falls short if the server is too old to count them.
		return r.Timings.Cached, r.Timings.Cached+r.Timings.Prompt == r.Usage.PromptTokens
	}
	return 0, false
}

// Timings is llama.cpp's account of one reply, in tokens.
type Timings struct {
	Cached      int     `json:"cache_n"`
	Predicted   int     `json:"predicted_n"`
	Prompt      int     `json:"prompt_n"`
	PromptMS    float64 `json:"prompt_ms"`
	PredictedMS float64 `json:"predicted_ms"`
	Drafted     int     `json:"draft_n"`
	Accepted    int     `json:"draft_n_accepted"`
}

// Speculation counts the work of speculative decoding.
type Speculation struct{ Drafts, DraftTokens, AcceptedTokens int }

// Speculation is zero if there are no timings, or nothing was drafted.
func (t *Timings) Speculation() Speculation {
	if t == nil || t.Drafted <= 0 {
		return Speculation{}
	}
	// Drafts are not counted, but each step yields one token that was not drafted.
	return Speculation{max(1, t.Predicted-t.Accepted), t.Drafted, t.Accepted}
}

// Since returns the work between two totals.
func (s Speculation) Since(old Speculation) Speculation {
	return Speculation{s.Drafts - old.Drafts, s.DraftTokens - old.DraftTokens, s.AcceptedTokens - old.AcceptedTokens}
}

// Length is the acceptance length: the tokens that a step with a draft gave.
func (s Speculation) Length() float64 { return 1 + float64(s.AcceptedTokens)/float64(s.Drafts) }

// sendChat leaves out the switch for thinking, once vLLM has said that the model has no template to take it.
func (c *Client) sendChat(wire wireRequest, send func(wireRequest) error) error {
	if !c.noTemplate.Load() {
		err := send(wire)
		if err == nil || !strings.Contains(err.Error(), "not supported for Mistral tokenizers") {
			return err
		}
		c.noTemplate.Store(true)
	}
	wire.Template = nil
	return send(wire)
}

// Chat asks for a completion in one piece.
func (c *Client) Chat(ctx context.Context, request Request) (Reply, error) {
	var body wireReply
	send := func(wire wireRequest) error { return c.fetchJSON(ctx, chatPath, wire, &body) }
	if err := c.sendChat(request.wire(false), send); err != nil {
		return Reply{}, err
	}
	if body.Error != nil {
		return Reply{}, fmt.Errorf("the reply is an error: %s", c.Quote(errorMessage(*body.Error)))
	}
	if len(body.Choices) == 0 {
		return Reply{}, errors.New("the reply has no choices")
	}
	choice := body.Choices[0]
	reply := Reply{
		Content:      choice.Message.Content,
		Reasoning:    choice.Message.reasoning(),
		FinishReason: choice.FinishReason,
		Usage:        body.Usage,
		Timings:      body.Timings,
	}
	for _, call := range choice.Message.ToolCalls {
		reply.ToolCalls = append(reply.ToolCalls, call.Function)
	}
	return reply, nil
}

// wireReply is a whole reply or one event of a stream.
type wireReply struct {
	Choices []struct {
		Message      wireMessage `json:"message"`
		Delta        wireMessage `json:"delta"`
		FinishReason string      `json:"finish_reason"`
	} `json:"choices"`
	Usage   Usage            `json:"usage"`
	Timings *Timings         `json:"timings"`
	Error   *json.RawMessage `json:"error"`
}

type wireMessage struct {
	Content          string `json:"content"`
	Reasoning        string `json:"reasoning"`
	ReasoningContent string `json:"reasoning_content"`
	ToolCalls        []struct {
		Index    int      `json:"index"`
		Function ToolCall `json:"function"`
	} `json:"tool_calls"`
}

// Some versions of vLLM send the same text under both names.
func (m *wireMessage) reasoning() string { return cmp.Or(m.Reasoning, m.ReasoningContent) }
