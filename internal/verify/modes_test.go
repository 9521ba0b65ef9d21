package verify

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"club/internal/testkit"
	"club/internal/testkit/standin"
)

func TestEveryFaultFailsItsCheckAndEveryOddityPasses(t *testing.T) {
	afterReachable := Names()[2:]
	withReachable := append([]string{"reachable"}, afterReachable...)
	allStreamed := []string{"tools", "streaming", "reasoning", "quality", "acceptance"}
	faults := map[string]struct {
		detail string
		// spreads lists the failing checks, where a real fault of this kind breaks several.
		spreads []string
	}{
		"wrong-name":            {`lists "another-model" and not "qwen"`, withReachable},
		"wrong-context":         {"16000 tokens a request, not the planned 32000", withReachable},
		"link-contradicted":     {detail: "Custom allreduce is disabled"},
		"on-cpu":                {detail: "device_config=cpu"},
		"exclamations":          {`"!!!!`, []string{"completion", "tools", "reasoning", "quality"}},
		"frozen":                {"frozen", afterReachable},
		"streamed-call-as-text": {detail: "streamed: a tag was left"},
		"call-as-text":          {detail: "whole: a tag was left"},
		"broken-arguments":      {detail: "not a JSON object"},
		"wrong-arguments":       {detail: "the schema"},
		"tag-beside-call":       {detail: "<tool_call>"},
		"untagged-call":         {detail: "the call came as text"},
		"forced-call-lost":      {detail: "even with the call forced, it called no tool"},
		"cut-stream":            {"broke off", allStreamed},
		"no-done":               {"without [DONE]", allStreamed},
		"no-finish-reason":      {"without a finish reason", allStreamed},
		"error-event":           {"EngineCore encountered an issue", allStreamed},
		"buffered-stream":       {detail: "all at once"},
		"reasoning-parser-off":  {"reasoning parser is off", []string{"tools", "reasoning"}},
		"endless-thinking":      {detail: "never answered"},
		"late-loop":             {detail: "the essay loops after "},
		"stray-tag":             {detail: `stray tag after 300 words: "<|im_start|>`},
		"variety-collapse":      {detail: "loses its variety"},
		"late-garbage":          {detail: "turns to garbage"},
		"long-prompt-collapse":  {detail: `from a long prompt, it said "the the`},
		"corrupt-cache":         {detail: "though it was right without the cache"},
		"long-prompt-garbage":   {detail: "from a long prompt, it said"},
		"cache-garbage":         {detail: "from the prefix cache, it said"},
		"no-drafter":            {detail: "a drafter is expected"},
		"low-acceptance":        {detail: "under the 2.00 needed"},
	}
	for _, mode := range standin.Modes() {
		t.Run(mode.Name, func(t *testing.T) {
			t.Parallel()
			config := fullEngine(mode.Name)
			target := quickTarget(serve(t, newEngine(t, config)))
			target.Inspect = inspectLog(standin.BootLog(config, time.Now()))
			if mode.Name == "frozen" {
				target.FirstToken = 100 * time.Millisecond
			}
			report := Run(testkit.Bounded(t), target, nil)

			if mode.Fails == "" {
				if passed := with(Pass, report); !report.OK || !slices.Equal(passed, Names()) {
					t.Errorf("want eight passes, got %#v", report.Checks)
				}
				return
			}
			fault, known := faults[mode.Name]
			if !known {
				t.Fatal("this test does not know the mode")
			}
			if fault.spreads == nil {
				fault.spreads = []string{mode.Fails}
			}
			wantCheck(t, report, mode.Fails, Fail, fault.detail)
			if diff := cmp.Diff(fault.spreads, with(Fail, report)); diff != "" || report.OK {
				t.Errorf("OK is %v; failed checks (-want +got):\n%s", report.OK, diff)
			}
		})
	}
}

func inspectLog(lines []string) func(context.Context) (Result, string) {
	return func(context.Context) (Result, string) {
		for _, line := range lines {
			if strings.Contains(line, "Custom allreduce is disabled") || strings.Contains(line, "device_config=cpu") {
				return Fail, line
			}
		}
		return Pass, "the log agrees with the link"
	}
}
