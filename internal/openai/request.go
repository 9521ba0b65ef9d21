package openai

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
)

// Request asks for a chat completion. A field left at zero is the server's to choose.
type Request struct {
	Model    string    `json:"model"`
	Messages []Message `json:"messages"`
	Tools    []Tool    `json:"tools,omitempty"`
	// ToolChoice set to "required" makes the engine force a call.
	ToolChoice  string   `json:"tool_choice,omitempty"`
	MaxTokens   int      `json:"max_tokens,omitempty"`
	Temperature *float64 `json:"temperature,omitempty"`
	TopP        float64  `json:"top_p,omitempty"`
	TopK        int      `json:"top_k,omitempty"`
	// IgnoreEOS makes the reply as long as MaxTokens.
	IgnoreEOS bool `json:"ignore_eos,omitempty"`
	Seed      int  `json:"seed,omitempty"`
	// CacheSalt makes vLLM share cached prefixes only among requests with the same salt.
	CacheSalt string `json:"cache_salt,omitempty"`
	// CachePrompt set to false makes llama.cpp compute the whole prompt afresh.
	CachePrompt *bool `json:"cache_prompt,omitempty"`
	// Thinking is sent either way, since servers differ in their default.
	Thinking bool `json:"-"`
}

// Tool is a function that the model may call.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Parameters is the JSON Schema of the arguments.
	Parameters json.RawMessage `json:"parameters"`
}

// MarshalJSON wraps the tool as the API expects it.
func (t Tool) MarshalJSON() ([]byte, error) {
	type function Tool
	return json.Marshal(map[string]any{"type": "function", "function": function(t)})
}

type wireRequest struct {
	Request
	Template      map[string]bool `json:"chat_template_kwargs,omitempty"`
	Stream        bool            `json:"stream,omitempty"`
	StreamOptions map[string]bool `json:"stream_options,omitempty"`
}

func (r Request) wire(stream bool) wireRequest {
	// DeepSeek's, Kimi's and Granite's templates know the switch by its second name.
	switches := map[string]bool{"enable_thinking": r.Thinking, "thinking": r.Thinking}
	wire := wireRequest{Request: r, Template: switches, Stream: stream}
	if stream {
		wire.StreamOptions = map[string]bool{"include_usage": true}
	}
	return wire
}

// Message is one turn of a conversation.
type Message struct {
	Role, Content string
	// PNG is an image that goes with the text.
	PNG []byte
	// ToolCalls are an assistant's. The turns with the role "tool" that follow
	// answer them by CallID.
	ToolCalls  []ToolCall
	ToolCallID string
}

// UserSays is a conversation of one turn.
func UserSays(text string) []Message { return []Message{{Role: "user", Content: text}} }

// CallID is the ID that a message gives to its call at an index.
func CallID(index int) string { return fmt.Sprintf("call%05d", index) }

// MarshalJSON writes the turn as the API expects it.
func (m Message) MarshalJSON() ([]byte, error) {
	type object = map[string]any
	wire := object{"role": m.Role, "content": m.Content}
	if m.PNG != nil {
		image := object{"url": "data:image/png;base64," + base64.StdEncoding.EncodeToString(m.PNG)}
		wire["content"] = []object{{"type": "image_url", "image_url": image}, {"type": "text", "text": m.Content}}
	}
	var calls []object
	for i, call := range m.ToolCalls {
		calls = append(calls, object{"id": CallID(i), "type": "function", "function": call})
	}
	if calls != nil {
		wire["tool_calls"] = calls
	}
	if m.ToolCallID != "" {
		wire["tool_call_id"] = m.ToolCallID
	}
	return json.Marshal(wire)
}
