package verify

import (
	"encoding/json"
	"net/http"
	"regexp"
	"testing"

	"club/internal/openai"
	"club/internal/testkit/standin"
)

// checkAgainst runs one check on a server whose weak model would be excused.
func checkAgainst(t *testing.T, expect *Features, plan func(*gate) check, handle chatHandler) Report {
	engine := intercept(t, newEngine(t, standin.Config{Tools: true, Mode: "weak-model"}), handle)
	g, ctx := newGate(t.Context(), Target{URL: serve(t, engine), Expect: expect})
	defer g.halt(nil)
	if _, err := g.reachable(ctx); err != nil {
		t.Fatal(err)
	}
	checks, c := newRunner(nil), plan(g)
	checks.run(ctx, c)
	return checks.report(g.model, []string{c.name})
}

func TestACallLeftAsTextFailsInEverySyntax(t *testing.T) {
	// What an engine leaves out, where a family's tags are special tokens.
	special := regexp.MustCompile(`<\|[^<>]*>|<\w+\|>|</?(tool_call|arg_\w+)>|\[[A-Z_]+]`)
	for family, call := range map[string]string{
		"hermes":      `<tool_call>{"name": "get_weather", "arguments": {"city": "Lisbon"}}</tool_call>`,
		"qwen3_coder": "<tool_call>\n<function=get_weather>\n<parameter=city>\nLisbon\n</parameter>\n</function>",
		"gemma4":      `<|tool_call>call:get_weather{city:<|"|>Lisbon<|"|>}<tool_call|>`,
		"glm":         "<tool_call>get_weather<arg_key>city</arg_key><arg_value>Lisbon</arg_value></tool_call>",
		"mistral":     `[TOOL_CALLS]get_weather[ARGS]{"city": "Lisbon"}`,
		"llama":       `<|python_tag|>{"name": "get_weather", "parameters": {"city": "lisbon"}}`,
		"harmony":     `<|channel|>commentary to=functions.get_weather <|constrain|>json<|message|>{"city":"Lisbon"}`,
		"seed":        "<seed:tool_call><function=get_weather><parameter=city>Lisbon</parameter></function>",
		"minimax":     `<minimax:tool_call><invoke name="get_weather"><parameter name="city">Lisbon</parameter>`,
		"pythonic":    `[get_weather(city='Lisbon')]`,
		"granite":     `<|tool_call|>[{"name": "get_weather", "arguments": "{\"city\": \"Lisbon\"}"}]`,
	} {
		for _, text := range []string{call, special.ReplaceAllString(call, "")} {
			t.Run(family, func(t *testing.T) {
				report := checkAgainst(t, nil, (*gate).tools, func(w http.ResponseWriter, request chat, pass func()) {
					if request.ToolChoice != "" {
						pass()
						return
					}
					say(w, request, "Let me look that up for you. "+text)
				})
				wantCheck(t, report, "tools", Fail, "parser")
			})
		}
	}
}

func TestACallThatTheParserMangledIsNotTheModelsLimit(t *testing.T) {
	type object = map[string]any
	for call, want := range map[openai.ToolCall]Result{
		{Name: "get_weather", Arguments: "{}"}:                              Fail,
		{Name: "<function=get_weather>", Arguments: "{}"}:                   Fail,
		{Name: `{"name": "get_weather"`, Arguments: "{}"}:                   Fail,
		{Name: "get_forecast", Arguments: `{"city": "Lisbon"}`}:             Pass,
		{Name: "get_weather", Arguments: `{"city": "Lisbon", "unit": "C"}`}: Pass,
	} {
		report := checkAgainst(t, nil, (*gate).tools, func(w http.ResponseWriter, request chat, pass func()) {
			if request.Stream || request.ToolChoice != "" {
				pass()
				return
			}
			message := object{"tool_calls": []object{{"function": call}}}
			_ = json.NewEncoder(w).Encode(object{"choices": []object{{"message": message, "finish_reason": "stop"}}})
		})
		wantCheck(t, report, "tools", want, "the parser")
	}
}

func TestAThoughtLeftInTheAnswerFailsInEverySyntax(t *testing.T) {
	for _, thought := range []string{
		"Add them.</think>", "<|channel>thought\nAdd them.<channel|>", "<seed:think>Add them.</seed:think>",
		"[THINK]Add them.[/THINK]", "<|channel|>analysis<|message|>Add them.<|end|>",
	} {
		report := checkAgainst(t, nil, (*gate).reasoning, func(w http.ResponseWriter, request chat, _ func()) {
			say(w, request, thought+" It is 85.")
		})
		wantCheck(t, report, "reasoning", Fail, "does not fit the model")
	}
}

func TestAThoughtWhoseTagsAreSpecialTokensFailsIfAParserIsPlanned(t *testing.T) {
	planned := &Features{Reasoning: true}
	report := checkAgainst(t, planned, (*gate).reasoning, func(w http.ResponseWriter, request chat, _ func()) {
		say(w, request, "thought\nAdd them. It is 85.")
	})
	wantCheck(t, report, "reasoning", Fail, "the reasoning field was empty")
}
