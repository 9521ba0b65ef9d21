//go:build vllm

package e2e

import (
	"testing"

	"club/internal/verify"
)

const (
	hermesCall = "<tool_call>\n" + `{"name": "get_weather", "arguments": {"city": "Lisbon"}}` + "\n</tool_call>"
	coderCall  = "<tool_call>\n<function=get_weather>\n<parameter=city>\nLisbon\n</parameter>\n" +
		"</function>\n</tool_call>"
)

// Each call and each thought passes with its own parser, and fails with the other's.
func TestVLLMParsersAreProvedByTheGate(t *testing.T) {
	u := newParallelRealUser(t)
	u.variant("forced", `extends: cpu-vllm
args:
  speculative-config: null
  enable-auto-tool-choice: true
  structured-outputs-config: {enable_in_reasoning: true}`)
	qwen, mixed := forced{qwenThought, hermesCall}, forced{seedThought, coderCall}
	for _, boot := range []struct {
		toolParser, reasoningParser string
		own, other                  forced
	}{
		{"hermes", "qwen3", qwen, mixed},
		{"qwen3_coder", "seed_oss", mixed, qwen},
	} {
		u.run(0, "up", "forced", "--no-verify",
			"--set", "tool-call-parser="+boot.toolParser, "--set", "reasoning-parser="+boot.reasoningParser)

		tools, reasoning := u.gateForced(boot.own)
		u.wantCheck(tools, verify.Pass, "in a whole reply; called get_weather in a streamed reply")
		u.wantCheck(reasoning, verify.Pass, `then said "It is 85."`)

		tools, _ = u.gateForced(forced{boot.own.thought, boot.other.call})
		u.wantCheck(tools, verify.Fail, "a tag was left in the text")

		_, reasoning = u.gateForced(forced{thought: boot.other.thought})
		u.wantCheck(reasoning, verify.Fail, "never answered")

		// A model that does not think needs no parser.
		_, reasoning = u.gateForced(forced{})
		u.wantCheck(reasoning, verify.Fail, "never answered")
	}
}
