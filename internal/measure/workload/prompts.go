package workload

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"club/internal/openai"
	"club/internal/verify"
)

// ReadFile is the tool whose results make a conversation long.
var ReadFile = Tool("read_file", "Read a file of the project.", "path")

// Tool describes a function whose parameters are all strings.
func Tool(name, description string, parameters ...string) openai.Tool {
	properties := map[string]any{}
	for _, parameter := range parameters {
		properties[parameter] = map[string]string{"type": "string"}
	}
	object := map[string]any{"type": "object", "properties": properties, "required": parameters}
	schema, _ := json.Marshal(object) // only strings
	return openai.Tool{Name: name, Description: description, Parameters: schema}
}

// FileRead is a call of ReadFile and its result.
func FileRead(path, content string) []openai.Message {
	call := openai.ToolCall{Name: ReadFile.Name, Arguments: fmt.Sprintf(`{"path": %q}`, path)}
	return []openai.Message{
		{Role: "assistant", ToolCalls: []openai.ToolCall{call}},
		{Role: "tool", ToolCallID: openai.CallID(0), Content: content},
	}
}

// Filler is text that the server counts as about so many tokens, and has in no cache.
func (p Profile) Filler(tokens int) string {
	return verify.Filler(int(float64(tokens)/p.Density), rand.Int())
}

// Haystack is Filler with a secret in the middle, and the question for it.
func (p Profile) Haystack(secret string, tokens int) string {
	return verify.Haystack(secret, int(float64(tokens)/p.Density), rand.Int())
}

// CheckReply returns a wrong answer unless the reply is sound prose or sound calls.
func CheckReply(client *openai.Client, reply openai.Reply) error {
	cutOff := reply.FinishReason == "length"
	for _, call := range reply.ToolCalls {
		var arguments map[string]any
		if json.Unmarshal([]byte(call.Arguments), &arguments) != nil && !cutOff {
			return verify.WrongAnswer("a call's arguments are not a JSON object: %s", client.Quote(call.Arguments))
		}
	}
	stillThinking := cutOff && strings.TrimSpace(reply.Reasoning) != ""
	if strings.TrimSpace(reply.Content) == "" && len(reply.ToolCalls) == 0 && !stillThinking {
		return verify.WrongAnswer("the reply is empty")
	}
	if err := verify.CheckLoops(client, "the reasoning", reply.Reasoning); err != nil {
		return err
	}
	return verify.CheckProse(client, "the reply", reply.Content)
}
