package verify

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

var (
	// cityInText finds the right argument in any family's syntax: JSON, XML or a Python function,
	// or bare words where the tags were special tokens, which the engine leaves out.
	cityInText = regexp.MustCompile(`(?is)\bcity[\\"'=:<>].{0,40}Lisbo|` + toolName + `\s*city\s*Lisbo`)
	// toolTag is what a weak model copies from its prompt.
	toolTag = regexp.MustCompile(`<[/|]?(\w+:)?(tool_call|function|parameter)\b|\[TOOL_CALLS]`)
)

// checkCall judges the reply to the question about the weather.
func (g *gate) checkCall(answer reply) error {
	text, said := answer.Content, g.client.Quote(answer.Content)
	tag := strayTag.FindStringIndex(text)
	parsed := len(answer.ToolCalls) > 0
	inText := strings.Contains(text, toolName) && cityInText.MatchString(text)
	switch {
	case tag != nil && (parsed || inText || strayTag.MatchString(toolTag.ReplaceAllString(text, ""))):
		return fmt.Errorf("a tag was left in the text, so a parser missed it: %s", g.client.Quote(text[tag[0]:]))
	case parsed:
		return g.checkArguments(answer)
	case inText:
		return WrongAnswer("the call came as text, so the parser does not fit the model: %s", said)
	case tag != nil && !degenerates(text):
		return miss("it wrote a tag but no call: %s", said)
	}
	return missIfFluent(answer, "it called no tool and said %s", said)
}

func (g *gate) checkArguments(answer reply) error {
	for _, call := range answer.ToolCalls {
		written := g.client.Quote(call.Arguments)
		var arguments map[string]any
		isObject := json.Unmarshal([]byte(call.Arguments), &arguments) == nil
		city, _ := arguments["city"].(string)
		switch {
		case !isObject && answer.FinishReason != "length":
			return fmt.Errorf("the arguments are not a JSON object: %s", written)
		case degenerates(call.Arguments):
			return WrongAnswer("the arguments turn to garbage: %s", written)
		case strings.ContainsAny(call.Name, `<{"=`):
			return WrongAnswer("the parser took %s for a name, so it does not fit the model", g.client.Quote(call.Name))
		case !isObject:
			return miss("it ran out of tokens within the call")
		case call.Name != toolName:
			return miss("it called %s, which was not offered", g.client.Quote(call.Name))
		case len(arguments) == 0:
			return WrongAnswer("the call came without its arguments, so the parser may not fit the model")
		case len(arguments) != 1 || !strings.Contains(strings.ToLower(city), "lisbo"):
			return miss(`the arguments are %s, where the schema and the question ask for {"city": "Lisbon"}`, written)
		}
	}
	return nil
}

// degenerates is for text that need not be prose. A grammar lets a weak model write spaces without end.
func degenerates(text string) bool {
	_, stutters := findStutter(strings.Join(strings.Fields(text), " "))
	return stutters || isGarbled(text)
}
