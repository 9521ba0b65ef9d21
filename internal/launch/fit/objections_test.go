package fit_test

import (
	"strings"
	"testing"

	"club/internal/launch/fit"
	"club/internal/testkit"
)

func TestWhatVLLMWouldGiveUpOn(t *testing.T) {
	const (
		shared    = "tensor-parallel-size=2 max-num-seqs=2 kv-cache-dtype=fp8_e4m3 enable-prefix-caching=true "
		threshold = "long-prefill-token-threshold=2048 "
		batch     = "max-num-batched-tokens=2048 "
		turbo     = "kv-cache-dtype=turboquant_3bit_nc "
		blocks    = "num-gpu-blocks-override=100 max-model-len=32768 "
		newer     = "--image vllm/vllm-openai:v0.27.1"
	)
	for _, test := range []struct{ repo, version, settings, needs string }{
		{moe, "0.25.1", threshold + "max-num-batched-tokens=8192", "--set long-prefill-token-threshold=2096"},
		{moe, "0.26.0", batch, "--set max-num-batched-tokens=2096"},
		{moe, "0.25.1", threshold + batch + "block-size=128",
			"--set max-num-batched-tokens=2176 --set long-prefill-token-threshold=2176"},
		{moe, "0.25.1", "", "--set max-num-batched-tokens=2096"},
		{moe, "0.25.1", "performance-mode=throughput", ""},
		{moe, "0.25.1", "max-num-batched-tokens=2096 long-prefill-token-threshold=2096", ""},
		{moe, "0.25.1", threshold + batch + "enable-prefix-caching=false", ""},
		{moe, "0.25.1", threshold + "kv-cache-dtype-skip-layers=3", ""},
		{moe, "0.27.0", threshold + batch, ""},
		{moe, "nightly", threshold + batch, ""},
		{int4, "0.25.1", threshold + batch + mtp(3), ""},

		{int4, "0.24.0", turbo + batch, "--set max-num-batched-tokens=4064"},
		{int4, "0.25.0", turbo + batch, newer},
		{int4, "0.26.0", turbo, newer},
		{int4, "0.27.0", turbo + batch, ""},

		{int4, "0.29.0", blocks + "max-num-seqs=101", "--set max-num-seqs=100"},
		{int4, "0.29.0", blocks + "max-num-seqs=100", ""},
		{int4, "0.19.1", blocks + "max-num-seqs=101", ""},
		{int4, "0.29.0", blocks + "max-num-seqs=101 enforce-eager=true", ""},
		{int4, "0.29.0", blocks + "max-num-seqs=101 " + mtp(3), ""},
	} {
		r := predict(t, question(builtIn(t, test.repo), test.version, shared+test.settings))
		if r.Needs != test.needs || (r.Verdict == fit.No) != (test.needs != "") || r.Verdict == fit.No && r.Close {
			t.Errorf("%+v: got %s (close: %t), needing %q", test, r.Verdict, r.Close, r.Needs)
		}
	}
}

func TestOnlyAHybridModelNeedsABlockForEachStream(t *testing.T) {
	dense := testkit.Must(fit.Read(configWith(t, ""), 8e9))(t)
	r := predict(t, question(dense, "0.25.1", "num-gpu-blocks-override=100 max-model-len=1024 max-num-seqs=101"))
	testkit.Equal(t, fit.Tight, r.Verdict)
}

func TestFewerStreamsAreNotAdvisedWhenTheWeightsDoNotFit(t *testing.T) {
	r := predict(t, question(builtIn(t, int4), "0.25.1", "gpu-memory-utilization=0.5"))
	if r.Needs != "" || !strings.Contains(r.Reason, "no room for a pool") {
		t.Errorf("it needs %q, as %s", r.Needs, r.Reason)
	}
}

func TestEachKVTypeSaysWhatItNeeds(t *testing.T) {
	var needs []string
	for _, c := range predict(t, question(builtIn(t, int4), "0.24.0", twoCards+"max-num-batched-tokens=2048")).KVTypes {
		needs = append(needs, strings.TrimPrefix(c.Needs, "--set max-num-batched-tokens="))
	}
	testkit.Equal(t, []string{"", "", "2080", "3072", "4064"}, needs)
}
