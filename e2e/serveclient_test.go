package e2e

import (
	"strings"
	"testing"

	"github.com/openai/openai-go" // later major versions take over a minute to compile
	"github.com/openai/openai-go/option"

	"club/internal/testkit"
)

var weatherTool = openai.ChatCompletionToolParam{Function: openai.FunctionDefinitionParam{
	Name: "get_weather",
	Parameters: openai.FunctionParameters{
		"type": "object", "required": []string{"city"},
		"properties": map[string]any{"city": map[string]any{"enum": []string{"Paris"}}},
	},
}}

func TestOpenAIsClientWorksThroughTheGateway(t *testing.T) {
	u := newParallelRealUser(t)
	// The model's own template has no place for tools, and llama.cpp's grammar does the rest.
	u.write("tools.jinja", `{%- if tools %}<|im_start|>system
Call a function as <tool_call>{"name": NAME, "arguments": {}}</tool_call>. Functions: `+
		`{% for tool in tools %}{{ tool | tojson }}{% endfor %}<|im_end|>
{% endif %}{%- for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or '' }}{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}`)
	u.variant("tools", "extends: cpu\nfiles: {template: ../tools.jinja}\nargs: {chat-template-file: 'file:template'}")
	u.env = append(u.env, "VLLM_API_KEY=the-key")
	u.run(0, "up", "tools")
	client := openai.NewClient(option.WithBaseURL(u.serve()+"/v1"),
		option.WithAPIKey("the-key"), option.WithMaxRetries(0))
	chat := func(text string) openai.ChatCompletionNewParams {
		return openai.ChatCompletionNewParams{
			Model: "default", Temperature: openai.Float(0), MaxTokens: openai.Int(60),
			Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(text)},
		}
	}

	if models := testkit.Must(client.Models.List(t.Context()))(t).Data; len(models) != 2 {
		t.Errorf("it lists %+v", models)
	}
	capital := chat("What is the capital of France?")
	whole := testkit.Must(client.Chat.Completions.New(t.Context(), capital))(t).Choices[0].Message.Content
	var streamed openai.ChatCompletionAccumulator
	stream := client.Chat.Completions.NewStreaming(t.Context(), capital)
	for stream.Next() {
		streamed.AddChunk(stream.Current())
	}
	u.check(stream.Err())
	if !strings.Contains(whole, "Paris") || !strings.Contains(streamed.Choices[0].Message.Content, "Paris") {
		t.Errorf("got %q, and streamed %+v", whole, streamed.Choices)
	}

	call := chat("What is the weather in Paris?")
	call.Tools, call.ToolChoice.OfAuto = []openai.ChatCompletionToolParam{weatherTool}, openai.String("required")
	// A model this small needs to be shown one.
	shown := openai.ChatCompletionAssistantMessageParam{ToolCalls: []openai.ChatCompletionMessageToolCallParam{{
		ID:       "call1",
		Function: openai.ChatCompletionMessageToolCallFunctionParam{Name: "get_weather", Arguments: `{"city":"Paris"}`},
	}}}
	for range 2 {
		call.Messages = append(call.Messages, openai.ChatCompletionMessageParamUnion{OfAssistant: &shown},
			openai.ToolMessage("sunny", "call1"), call.Messages[0])
	}
	message := testkit.Must(client.Chat.Completions.New(t.Context(), call))(t).Choices[0].Message
	if len(message.ToolCalls) == 0 || message.ToolCalls[0].Function.Name != "get_weather" ||
		!strings.Contains(message.ToolCalls[0].Function.Arguments, "Paris") {
		t.Errorf("got %s", message.RawJSON())
	}
}
