package verify

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"club/internal/openai"
	"club/internal/testkit"
	"club/internal/testkit/standin"
	"club/internal/variant"
	"club/internal/variant/settings"
	"club/variants"
)

func TestWeakModelPassesWithNotes(t *testing.T) {
	report := Run(t.Context(), quickTarget(serve(t, newEngine(t, fullEngine("weak-model")))), nil)
	wantOK(t, report)
	wantCheck(t, report, "completion", Pass, "note: asked for the capital of France")
	wantCheck(t, report, "tools", Pass, "note: it made a right call only when forced")
	wantCheck(t, report, "reasoning", Pass, `note: asked "What is 47 + 38?`)
	wantCheck(t, report, "quality", Pass, `note: asked to recall "purple elephant"`)
}

func TestMissFailsWeightsThatKnowBetter(t *testing.T) {
	url := serve(t, newEngine(t, fullEngine("weak-model")))
	for name, c := range map[string]struct {
		capable bool
		known   Abilities
		fail    []string
	}{
		"a built-in's":     {capable: true, fail: []string{"completion", "tools", "reasoning", "quality"}},
		"one ability":      {known: Abilities{"sum": 0}, fail: []string{"reasoning"}},
		"one delivery":     {known: Abilities{"tool-call-streamed": 0}, fail: []string{"tools"}},
		"a longer prompt":  {known: Abilities{"recall": 900}, fail: []string{"quality"}},
		"a shorter prompt": {known: Abilities{"recall": 700}},
	} {
		t.Run(name, func(t *testing.T) {
			target := quickTarget(url)
			target.Capable, target.Known = c.capable, c.known
			report := Run(t.Context(), target, nil)
			testkit.Equal(t, c.fail, with(Fail, report))
			for _, name := range c.fail {
				wantCheck(t, report, name, Fail, "these weights are known to get it right")
			}
		})
	}
}

func TestOnlyAPassedGateTeaches(t *testing.T) {
	for mode, want := range map[string]Abilities{
		"": {
			"capital": 0, "sum": 0, "essay": 400, "recall": 800, "tool-call-whole": 0, "tool-call-streamed": 0,
		},
		"weak-model": {"essay": 400},
		"late-loop":  nil,
	} {
		target := quickTarget(serve(t, newEngine(t, fullEngine(mode))))
		target.Learn = true
		testkit.Equal(t, want, Run(t.Context(), target, nil).Learned)
	}
}

func TestHowSeedsDecideAQuestion(t *testing.T) {
	missed, flaw, fault := miss("said Lyon"), WrongAnswer("loops"), errors.New("cut")
	for _, c := range []struct {
		answers []error
		want    string
		learned bool
	}{
		{[]error{nil, nil, nil}, "said Paris<nil>", true},
		{[]error{nil, missed}, "said Paris<nil>", false},
		{[]error{nil, nil, fault}, "said Paris<nil>", false},
		{[]error{missed, nil, nil}, "said Paris (right with two", false},
		{[]error{missed, missed}, "note: said Lyon", false},
		{[]error{flaw, missed, nil}, "note: said Lyon (and with one seed of three, loops)", false},
		{[]error{flaw, flaw}, "loops (wrong with two", false},
		{[]error{missed, flaw, flaw}, "loops (wrong with two", false},
		{[]error{flaw, missed, fault}, "cut", false},
	} {
		g, ctx := newGate(t.Context(), Target{Learn: true})
		asked := 0
		detail, err := g.question(ability{name: knowsCapital}, func(_ context.Context, seed int) (string, error) {
			asked++
			return "said Paris", c.answers[seed-firstSeed]
		})(ctx)
		got, learned := fmt.Sprint(detail, err), len(g.learned) > 0
		if !strings.HasPrefix(got, c.want) || asked != len(c.answers) || learned != c.learned {
			t.Errorf("%v: got %q after %d attempts, learned: %t", c.answers, got, asked, learned)
		}
	}
}

func TestFluency(t *testing.T) {
	for _, c := range []struct {
		text, finish string
		want         bool
	}{
		{"Lyon.", "stop", true},
		{"47 + 38 = 84", "stop", true},
		{"It is Lyon (里昂).", "stop", true},
		{"The farmer left the basket near the barn. The cook saw the rope beside the river. The", "length", true},
		{"The secret password is 837492018374650192837465", "length", true},
		{"", "stop", false},
		{"ющ 그리고 جدا", "stop", false},
		{"?!?", "stop", false},
		{"setTextndefieursParameter3,1,4;;olasership", "length", false},
		{"The password 的 ющ 그리고 is جدا", "stop", false},
		{"ndef ieurs Parameter ocean setText ubliche Widget olas ership TRUE quel forEach amma", "stop", false},
		{"the of the the a of a the of of the a the a a of", "length", false},
		{"It is <|im_start|>", "stop", false},
	} {
		if got := isFluent(reply{Reply: openai.Reply{Content: c.text, FinishReason: c.finish}}); got != c.want {
			t.Errorf("%q is fluent: %t", c.text, got)
		}
	}
}

func TestGarbageAfterTheSecretFails(t *testing.T) {
	url := serve(t, saying(t, "purple elephant, silver dragon, golden tiger 的 ющ 그리고 جدا 系统", func(request chat) bool {
		return request.asks("secret")
	}))
	wantCheck(t, Run(t.Context(), quickTarget(url), nil), "quality", Fail, "from a long prompt turns to garbage")
}

func TestWhatIsLeftOfAMissedCall(t *testing.T) {
	for text, want := range map[string]Result{
		"</tool_call>. The weather service of Portugal will tell you.":                   Pass,
		"You could call get_weather for the city of Lisbon, if you had it.":              Pass,
		`[get_weather(city="Lisbon")]`:                                                   Fail,
		`<tool_call>{"arguments": {"city": "Lisbon"}, "name": "get_weather"}`:            Fail,
		"<tool_call>" + strings.Repeat("!", 99):                                          Fail,
		"</tool_call> It is sunny.<|im_end|>":                                            Fail,
		"<tool_call>get_weather\n<arg_key>city</arg_key>\n<arg_value>Lisbon</arg_value>": Fail,
		"": Fail,
	} {
		url := serve(t, saying(t, text, func(request chat) bool {
			return request.asks("weather") && request.ToolChoice == ""
		}))
		wantCheck(t, Run(t.Context(), quickTarget(url), nil), "tools", want, "")
	}
}

func TestStreamThatLosesTheCallOfAWholeReplyFails(t *testing.T) {
	url := serve(t, saying(t, "Let me check the weather.", func(request chat) bool {
		return request.asks("weather") && request.Stream && request.ToolChoice == ""
	}))
	wantCheck(t, Run(t.Context(), quickTarget(url), nil), "tools", Fail, "though a whole reply had the right call")
}

func TestServerThatCannotForceACallIsNotBlamed(t *testing.T) {
	weak := newEngine(t, fullEngine("weak-model"))
	url := serve(t, intercept(t, weak, func(w http.ResponseWriter, request chat, pass func()) {
		if request.ToolChoice != "" {
			http.Error(w, "unknown tool_choice", http.StatusBadRequest)
			return
		}
		pass()
	}))
	wantCheck(t, Run(t.Context(), quickTarget(url), nil), "tools", Pass, "the parser is unproved")
}

func TestTemplateWithoutToolsIsNoFaultUnlessTheUserInsists(t *testing.T) {
	url := serve(t, newEngine(t, standin.Config{Mode: "llama-cpp"}))
	target := Target{URL: url, Expect: &Features{Tools: true}, EssayTokens: 400, RecallTokens: 800}
	wantCheck(t, Run(t.Context(), target, nil), "tools", NotApplicable, "no place for tools")
	target.Insist = true
	wantCheck(t, Run(t.Context(), target, nil), "tools", Fail, "")
}

func TestModelsOfTheBuiltInsForCardsAreCapable(t *testing.T) {
	registry := testkit.Must(variant.Open(variants.FS, t.TempDir()))(t)
	for _, name := range registry.Names() {
		v := testkit.Must(registry.Resolve(name, settings.Settings{}, variant.Overrides{}))(t)
		if got := TargetOf(v).Capable; got != (v.GPUs.Count > 0 && v.Task == "") {
			t.Errorf("the model of %s is capable: %t", v.Name, got)
		}
	}
}
