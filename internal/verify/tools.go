package verify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"club/internal/openai"
)

const (
	toolName       = "get_weather"
	toolCallTokens = 256
)

// weatherTool takes a city, of which the schema says this much beside its type.
func weatherTool(city string) []openai.Tool {
	return []openai.Tool{{
		Name: toolName, Description: "Get the current weather in a city.",
		Parameters: json.RawMessage(`{"type": "object", "required": ["city"], "additionalProperties": false,
			"properties": {"city": {"type": "string", ` + city + `}}}`),
	}}
}

// How vLLM, llama.cpp and Ollama refuse tools.
var toolsRefused = regexp.MustCompile(
	`(?i)--enable-auto-tool-choice|--tool-call-parser|--jinja|not support\w* tool|tool.* not support`)

// ToolsRefusal returns the server's words if err says that it takes no tools, or else "".
func ToolsRefusal(err error) string {
	if refusal, ok := errors.AsType[*openai.StatusError](err); ok && toolsRefused.MatchString(refusal.Message) {
		return refusal.Message
	}
	return ""
}

// tools is check 4: a tool is called properly, in a whole reply and in a stream.
func (g *gate) tools() check {
	exempt := g.exemption(nameTools, func(f Features) bool { return f.Tools })
	// There is then no call to force, and no parser to judge.
	if exempt == "" && g.props.NoTools && !g.Insist && !g.knows(calling(whole)) {
		exempt = "the model's chat template has no place for tools"
	}
	return check{name: nameTools, exempt: exempt, parts: []part{g.offerTool(whole), g.offerTool(streamed)}}
}

func calling(how delivery) ability { return ability{name: callsTool + string(how)} }

func (g *gate) offerTool(how delivery) part {
	return g.question(calling(how), func(ctx context.Context, seed int) (string, error) {
		request := openai.Request{
			Messages:  openai.UserSays("What is the weather in Lisbon right now? Use the tool to find out."),
			Tools:     weatherTool(`"description": "The name of the city"`),
			Thinking:  g.reasoning().exempt == "",
			MaxTokens: g.shrink(toolCallTokens, 0.25),
			Seed:      seed,
		}
		err := g.askForCall(ctx, how, request)
		refusal := ToolsRefusal(err)
		switch {
		case err == nil:
			return "called " + toolName + " in a " + string(how) + " reply", nil
		case refusal != "" && g.Expect == nil:
			return "", NotApplicableError("the server does not take tools: " + refusal)
		case refusal != "":
			return "", err
		case !isMiss(err) || g.knows(calling(how)):
			return "", fmt.Errorf("%s: %w", how, err)
		case how == streamed && g.askForCall(ctx, whole, request) == nil:
			return "", WrongAnswer("%s: %v, though a whole reply had the right call", how, err)
		}
		return "", g.forceCall(ctx, how, request)
	})
}

func (g *gate) askForCall(ctx context.Context, how delivery, request openai.Request) error {
	answer, err := g.ask(ctx, how, request)
	if err != nil {
		return err
	}
	return g.checkCall(answer)
}

// forceCall judges the engine after the model has missed: its grammar leaves one call to write.
// At best, that leaves the miss. It cannot show that the parser fits the model: vLLM forces the
// parser's own syntax, or plain JSON that it reads without the parser.
func (g *gate) forceCall(ctx context.Context, how delivery, request openai.Request) error {
	request.Tools, request.ToolChoice = weatherTool(`"enum": ["Lisbon"]`), "required"
	// llama.cpp's grammar allows any text ahead of the call, so the model is shown how to begin.
	example := []openai.Message{
		{Role: "assistant", ToolCalls: []openai.ToolCall{{Name: toolName, Arguments: `{"city": "Lisbon"}`}}},
		{Role: "tool", ToolCallID: openai.CallID(0), Content: "busy"},
		{Role: "assistant", Content: "Please ask again."},
	}
	request.Messages = slices.Concat(request.Messages, example, request.Messages)
	// The grammar starts where thinking ends, which a weak model may never reach.
	request.Thinking, request.Temperature = false, new(factTemperature)
	answer, err := g.ask(ctx, how, request)
	if err == nil {
		// The grammar allows any number of calls, and the last may be cut off.
		answer.ToolCalls = answer.ToolCalls[:min(1, len(answer.ToolCalls))]
		err = g.checkCall(answer)
	}
	refusal, refused := errors.AsType[*openai.StatusError](err)
	switch {
	case err == nil:
		return miss("it made a right call only when forced, so the parser is unproved")
	case refused && refusal.Code < http.StatusInternalServerError:
		return miss("it made no right call, and the server refuses to force one, so the parser is unproved")
	case isMiss(err) && answer.FinishReason == "length":
		return miss("it made no right call, and never finished a forced one, so the parser is unproved")
	}
	// Never final, since the other seeds may need no force.
	return WrongAnswer("%s: even with the call forced, %v", how, err)
}
