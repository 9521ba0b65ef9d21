package verify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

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

// callInText finds the right call in any family's syntax: JSON, XML or a Python function.
var callInText = regexp.MustCompile(`(?s)` + toolName + `.{0,60}\bcity["'=:<>].{0,40}Lisbo`)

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
		answer, err := g.ask(ctx, how, request)
		if refusal := ToolsRefusal(err); refusal != "" {
			if g.Expect == nil {
				return "", NotApplicableError("the server does not take tools: " + refusal)
			}
			return "", err
		}
		if err == nil {
			err = g.checkCall(answer)
		}
		if isMiss(err) && !g.knows(calling(how)) {
			return "", g.forceCall(ctx, how, request)
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", how, err)
		}
		return "called " + toolName + " in a " + string(how) + " reply", nil
	})
}

// forceCall judges the parser after the model has missed: the engine's grammar leaves one call to write.
// At best, that leaves the miss.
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
	switch {
	case err == nil:
		return miss("a forced call was parsed, but left alone it made no right call")
	case isMiss(err) && answer.FinishReason == "length":
		return miss("it made no right call, and never finished a forced one, so the parser is untested")
	case isWrongAnswer(err):
		return WrongAnswer("%s: even with the call forced, %v", how, err)
	}
	return fmt.Errorf("%s: with the call forced, %w", how, err)
}

func (g *gate) checkCall(answer reply) error {
	said, tag := g.client.Quote(answer.Content), strayTag.FindStringIndex(answer.Content)
	parsed, inText := len(answer.ToolCalls) > 0, callInText.MatchString(answer.Content)
	switch {
	case tag != nil && (parsed || inText):
		rest := g.client.Quote(answer.Content[tag[0]:])
		return fmt.Errorf("a tag was left in the text, so a parser missed it: %s", rest)
	case tag != nil: // as a weak model copies it from the prompt
		return miss("it wrote a tag but no call: %s", said)
	case !parsed && inText:
		return WrongAnswer("the call came as text, so the parser does not fit the model: %s", said)
	case !parsed:
		return missIfFluent(answer, "it called no tool and said %s", said)
	}
	for _, call := range answer.ToolCalls {
		var arguments map[string]any
		if json.Unmarshal([]byte(call.Arguments), &arguments) != nil {
			if answer.FinishReason == "length" {
				return miss("it ran out of tokens within the call")
			}
			return fmt.Errorf("the arguments are not a JSON object: %s", g.client.Quote(call.Arguments))
		}
		if call.Name != toolName {
			return miss("it called %s, which was not offered", g.client.Quote(call.Name))
		}
		city, _ := arguments["city"].(string)
		if len(arguments) != 1 || !strings.Contains(strings.ToLower(city), "lisbo") {
			return miss(`the arguments are %s, where the schema and the question ask for {"city": "Lisbon"}`,
				g.client.Quote(call.Arguments))
		}
	}
	return nil
}
