package verify

import (
	"encoding/json"
	"net/http"
	"regexp"
	"testing"

	"club/internal/testkit/standin"
)

const (
	preamble   = "Let me look that up for you. "
	hermesCall = `<tool_call>{"name": "get_weather", "arguments": {"city": "Lisbon"}}</tool_call>`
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
		"hermes":      hermesCall,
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
					say(w, request, preamble+text)
				})
				wantCheck(t, report, "tools", Fail, "parser")
			})
		}
	}
}

func TestAParserThatSwallowsOrManglesACallFails(t *testing.T) {
	type object = map[string]any
	calling := func(name, arguments string) object {
		return object{"tool_calls": []object{{"function": object{"name": name, "arguments": arguments}}}}
	}
	const musing, extra = `I could call get_weather(city="Lisbon").`, `{"city": "Lisbon", "unit": "C"}`
	for name, c := range map[string]struct {
		raw     string
		message object
		want    Result
		detail  string
	}{
		"swallowed":         {preamble + hermesCall, object{"content": preamble}, Fail, "dropped it"},
		"arguments lost":    {hermesCall, calling("get_weather", "{}"), Fail, "dropped it"},
		"markup for a name": {"", calling("<function=get_weather>", "{}"), Fail, "for a name"},
		"never written":     {preamble, object{"content": preamble}, Pass, "unproved"},
		"only thought of":   {musing + preamble, object{"reasoning": musing, "content": preamble}, Pass, "unproved"},
		"the model's error": {"get_weather " + extra, calling("get_weather", extra), Pass, "unproved"},
	} {
		t.Run(name, func(t *testing.T) {
			report := checkAgainst(t, nil, (*gate).tools, func(w http.ResponseWriter, request chat, pass func()) {
				if request.Stream || request.ToolChoice != "" {
					pass()
					return
				}
				choice := object{"message": c.message, "finish_reason": "stop"}
				if request.Logprobs {
					choice["logprobs"] = object{"content": []object{{"token": c.raw}}}
				}
				_ = json.NewEncoder(w).Encode(object{"choices": []object{choice}})
			})
			wantCheck(t, report, "tools", c.want, c.detail)
		})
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
