package verify

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"club/internal/testkit"
	"club/internal/testkit/standin"
	"club/internal/variant"
)

func TestReportHoldsEachCheckOnceAndInOrder(t *testing.T) {
	var announced []Check // unguarded: the race detector sees concurrent calls
	announce := func(c Check) { announced = append(announced, c) }
	report := Run(t.Context(), fullTarget(serve(t, healthy(t))), announce)

	wantOK(t, report)
	wantCheck(t, report, "quality", Pass, "an essay of 2000 tokens")
	byPosition := func(a, b Check) int { return slices.Index(Names(), a.Name) - slices.Index(Names(), b.Name) }
	slices.SortFunc(announced, byPosition)
	if diff := cmp.Diff(announced, report.Checks); diff != "" || len(announced) != 8 || report.Model != "qwen" {
		t.Errorf("model %q, %d checks (-announced +reported):\n%s", report.Model, len(announced), diff)
	}
}

func TestWhatApplies(t *testing.T) {
	skippable := variant.SkippableChecks()
	all := &Features{Tools: true, Reasoning: true, Speculative: true}
	for name, c := range map[string]struct {
		engine       standin.Config
		target       Target
		exempt, fail []string
	}{
		"features are found":       {engine: fullEngine("")},
		"and in llama.cpp":         {engine: fullEngine("llama-cpp-no-metrics")},
		"absent ones do not apply": {exempt: skippable},
		"nor in llama.cpp":         {engine: standin.Config{Mode: "llama-cpp"}, exempt: skippable},
		"a found one must work":    {engine: fullEngine("call-as-text"), fail: []string{"tools"}},
		"so must a found cache":    {engine: fullEngine("corrupt-cache"), fail: []string{"quality"}},
		"expected ones must exist": {target: Target{Expect: all}, fail: skippable},
		"unexpected ones are left": {
			engine: fullEngine("call-as-text"), target: Target{Expect: &Features{}}, exempt: skippable,
		},
		"skipped ones are left": {target: Target{Expect: all, Skip: skippable}, exempt: skippable},
		"others cannot be skipped": {
			engine: fullEngine("late-loop"), target: Target{Skip: []string{"quality"}}, fail: []string{"quality"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.target.URL = serve(t, newEngine(t, c.engine))
			c.target.EssayTokens, c.target.RecallTokens = 400, 800
			report := Run(t.Context(), c.target, nil)
			want := [][]string{append([]string{"patches"}, c.exempt...), c.fail}
			got := [][]string{with(NotApplicable, report), with(Fail, report)}
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("n/a and failed (-want +got):\n%s\n%#v", diff, report.Checks)
			}
		})
	}
}

func TestSizesShrinkToTheContext(t *testing.T) {
	for _, tokens := range []int{512, 4096} {
		config := fullEngine("")
		config.Context, config.Reasoning = tokens, tokens > 512
		report := Run(t.Context(), Target{URL: serve(t, newEngine(t, config))}, nil)
		wantOK(t, report) // the engine refuses what does not fit
		wantCheck(t, report, "quality", Pass, fmt.Sprintf("an essay of %d tokens", tokens/4))
	}
}

func TestEssayThatKeepsEndingFailsOnlyACapableModel(t *testing.T) {
	url := serve(t, saying(t, "Ships are old.", func(request chat) bool {
		return request.asks("essay")
	}))
	target := quickTarget(url)
	wantCheck(t, Run(t.Context(), target, nil), "quality", Pass, "note: the essay ended after 12 of 400 tokens")
	target.Capable = true
	wantCheck(t, Run(t.Context(), target, nil), "quality", Fail, "ended after 12 of 400 tokens")
}

func TestRecallIsColdOnEveryRun(t *testing.T) {
	for _, mode := range []string{"", "llama-cpp"} {
		report := Run(t.Context(), quickTarget(serve(t, newEngine(t, fullEngine(mode)))), nil)
		wantCheck(t, report, "quality", Pass, "again from the prefix cache")
	}
	url := serve(t, newEngine(t, fullEngine("corrupt-cache")))
	for range 2 {
		wantCheck(t, Run(t.Context(), quickTarget(url), nil), "quality", Fail, "from the prefix cache")
	}
}

func TestCacheWithoutHitsIsReported(t *testing.T) {
	config := fullEngine("")
	config.PrefixCache = false
	report := Run(t.Context(), quickTarget(serve(t, newEngine(t, config))), nil)
	wantCheck(t, report, "quality", Pass, "no hit in its prefix cache")
}

func TestEssayAndRecallRunSideBySide(t *testing.T) {
	meet := make(chan struct{})
	url := serve(t, intercept(t, healthy(t), func(_ http.ResponseWriter, request chat, pass func()) {
		if request.asks("essay") || request.CachePrompt != nil {
			select {
			case meet <- struct{}{}:
			case <-meet:
			case <-time.After(time.Minute):
				t.Error("one of the two ran alone")
			}
		}
		pass()
	}))
	wantOK(t, Run(t.Context(), quickTarget(url), nil))
}

func TestNothingRunsAgainstAServerThatIsNotThere(t *testing.T) {
	listNothing := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"data": []}`) }
	for address, detail := range map[string]string{
		serve(t, http.NotFoundHandler()):        "404 Not Found",
		"ftp://127.0.0.1":                       "not an http or https address",
		serve(t, http.HandlerFunc(listNothing)): "lists no model",
	} {
		target := Target{URL: address, Inspect: inspectLog(nil)}
		report := Run(t.Context(), target, nil)
		wantCheck(t, report, "reachable", Fail, detail)
		wantCheck(t, report, "patches", Pass, "")
		for _, name := range Names()[2:] {
			wantCheck(t, report, name, Fail, "not run: the reachable check failed")
		}
	}
}

func TestInterruptEndsTheGate(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	url := serve(t, intercept(t, healthy(t), func(_ http.ResponseWriter, request chat, pass func()) {
		if request.asks("essay") {
			interrupt()
		}
		pass()
	}))
	report := Run(ctx, quickTarget(url), nil)
	wantCheck(t, report, "quality", Fail, "interrupted")
	wantCheck(t, report, "acceptance", Fail, "not run: interrupted")
}

func TestKeyIsSentAndNeverShown(t *testing.T) {
	const key = "sk-0123456789"
	config := fullEngine("")
	config.APIKey = key
	url := serve(t, intercept(t, newEngine(t, config), func(w http.ResponseWriter, request chat, pass func()) {
		switch {
		case request.asks("France"):
			say(w, request, "\x1b[2J"+strings.Repeat("x", 150)+key)
		case request.asks("essay"):
			say(w, request, strings.Repeat(key+" ", 50))
		case request.asks("a walk"):
			http.Error(w, "bad key "+key, http.StatusInternalServerError)
		default:
			pass()
		}
	}))
	target := quickTarget(url)
	wantCheck(t, Run(t.Context(), target, nil), "reachable", Fail, "API key is missing or wrong")

	target.APIKey = key
	report := Run(t.Context(), target, nil)
	testkit.Equal(t, []string{"completion", "streaming", "quality"}, with(Fail, report))
	for _, check := range report.Checks {
		if strings.Contains(check.Detail, "sk-") || strings.Contains(check.Detail, "\x1b") || len(check.Detail) > 400 {
			t.Errorf("unsafe detail %q", check.Detail)
		}
	}
}

func TestProbe(t *testing.T) {
	for mode, want := range map[string]string{
		"":                 "<nil>",
		"one-wrong-answer": "<nil>",
		"always-thinks":    "<nil>",
		"weak-model":       "<nil>",
		"wrong-name":       "reachable: the server lists",
		"exclamations":     "completion: asked for the capital",
	} {
		err := Probe(t.Context(), fullTarget(serve(t, newEngine(t, fullEngine(mode)))))
		if !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("mode %q: got %v, want %s", mode, err, want)
		}
	}
}
