package openai

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
)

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
