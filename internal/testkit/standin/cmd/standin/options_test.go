package main

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"club/internal/testkit/standin"
)

func TestParseOptions(t *testing.T) {
	args := strings.Fields(`/models/qwen --served-model-name a b --host 0.0.0.0 --port=8001
		--trust-remote-code --max_model_len 4096
		--max-num-seqs 2 --tool-call-parser qwen3_coder --reasoning-parser qwen3 --no-enable-prefix-caching
		--speculative-config {"method":"mtp","num_speculative_tokens":3} --dtype float16`)
	env := map[string]string{
		"STANDIN_MODE": "crlf", "STANDIN_BOOT": "2s", "STANDIN_TOKEN_DELAY": "1ms",
		"STANDIN_LOG": "hello", "STANDIN_EXIT": "0", "VLLM_API_KEY": "k",
	}
	want := options{
		Config: standin.Config{
			Models: []string{"a", "b"}, Context: 4096, Streams: 2, Tools: true, Reasoning: true, DraftDepth: 3,
			APIKey: "k", Mode: "crlf", TokenDelay: time.Millisecond,
		},
		address: "0.0.0.0:8001", boot: 2 * time.Second, log: "hello", exits: true,
	}
	got, err := parseOptions(args, func(name string) string { return env[name] })
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(options{})); err != nil || diff != "" {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestModelIsTheDefaultNameAndBadValuesAreNamed(t *testing.T) {
	args := []string{"serve", "org/model", "--max-num-seqs", "many"}
	got, err := parseOptions(args, func(string) string { return "" })
	if !cmp.Equal(got.Models, []string{"org/model"}) || err == nil || !strings.Contains(err.Error(), "--max-num-seqs") {
		t.Errorf("got %q, %v", got.Models, err)
	}
}
