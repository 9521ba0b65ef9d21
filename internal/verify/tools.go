package verify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"club/internal/openai"
)

const toolCallTokens = 256

var weatherTool = openai.Tool{
	Name: "get_weather", Description: "Get the current weather in a city.",
	Parameters: json.RawMessage(`{"type": "object", "required": ["city"], "additionalProperties": false,
		"properties": {"city": {"type": "string", "description": "The name of the city"}}}`),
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
	if exempt == "" && g.Expect == nil && g.props.NoTools {
		exempt = "the model's chat template has no place for tools"
	}
	return check{name: nameTools, exempt: exempt, parts: []part{g.offerTool(whole), g.offerTool(streamed)}}
}

func (g *gate) offerTool(how delivery) part {
	return BestOfThree(func(ctx context.Context, seed int) (string, error) {
		answer, err := g.ask(ctx, how, openai.Request{
			Messages:  openai.UserSays("What is the weather in Lisbon right now? Use the tool to find out."),
			Tools:     []openai.Tool{weatherTool},
			Thinking:  g.reasoning().exempt == "",
			MaxTokens: g.shrink(toolCallTokens, 0.25),
			Seed:      seed,
		})
		if refusal := ToolsRefusal(err); refusal != "" {
			if g.Expect == nil {
				return "", NotApplicableError("the server does not take tools: " + refusal)
			}
			return "", err
		}
		if err == nil {
			err = g.checkCall(answer)
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", how, err)
		}
		return "called " + weatherTool.Name + " in a " + string(how) + " reply", nil
	})
}

func (g *gate) checkCall(answer reply) error {
	if tag := strayTag.FindStringIndex(answer.Content); tag != nil {
		rest := g.client.Quote(answer.Content[tag[0]:])
		return fmt.Errorf("a tag was left in the text, so a parser missed it: %s", rest)
	}
	if len(answer.ToolCalls) == 0 {
		return WrongAnswer("it called no tool and said %s", g.client.Quote(answer.Content))
	}
	for _, call := range answer.ToolCalls {
		var arguments map[string]any
		if json.Unmarshal([]byte(call.Arguments), &arguments) != nil {
			if answer.FinishReason == "length" {
				return WrongAnswer("it ran out of tokens within the call")
			}
			return fmt.Errorf("the arguments are not a JSON object: %s", g.client.Quote(call.Arguments))
		}
		if call.Name != weatherTool.Name {
			return WrongAnswer("it called %s, which was not offered", g.client.Quote(call.Name))
		}
		city, _ := arguments["city"].(string)
		if len(arguments) != 1 || !strings.Contains(strings.ToLower(city), "lisbo") {
			return WrongAnswer(`the arguments are %s, where the schema and the question ask for {"city": "Lisbon"}`,
				g.client.Quote(call.Arguments))
		}
	}
	return nil
}
