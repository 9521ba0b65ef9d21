package flags_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"club/internal/engine/engines"
	"club/internal/engine/flags"
	"club/internal/engine/llamacpp"
	"club/internal/engine/vllm"
	"club/internal/remedy"
	"club/internal/testkit"
	"club/internal/variant"
)

var (
	oldVLLM = variant.Variant{Name: "v", Engine: vllm.Engine.Name, Image: "vllm/vllm-openai:v0.25.1"}
	newVLLM = variant.Variant{Name: "v", Engine: vllm.Engine.Name, Image: "vllm/vllm-openai:v0.29.0"}
	llama   = variant.Variant{
		Name: "v", Engine: llamacpp.Engine.Name, Image: "ghcr.io/ggml-org/llama.cpp:server-b9222",
	}
	newLlama = variant.Variant{
		Name: "v", Engine: llamacpp.Engine.Name, Image: "ghcr.io/ggml-org/llama.cpp:server-b10108",
	}
)

func catalogOf(v variant.Variant) *flags.Catalog { return engines.Of(v).Flags.For(v.Image) }

func TestCheck(t *testing.T) {
	wrapped := oldVLLM
	wrapped.Compose = map[string]any{"entrypoint": []any{"/wrapper"}}
	const accepted, warned, refused = "accepted", "warned", "refused"
	for _, test := range []struct {
		v                   variant.Variant
		args, verdict, says string
	}{
		{oldVLLM, `"max-model-len": "32k", "max-num-batched-tokens": "1.5k", "seed": -1, "max-num-seqs": "1_0"`,
			accepted, ""},
		{oldVLLM, `"max-model-len": "Auto", "block-size": 16, "gpu-memory-utilization": ".9", "quantization": "None"`,
			accepted, ""},
		{oldVLLM, `"enable-prefix-caching": false, "moe-backend": "Deep-Gemm", "cudagraph-capture-sizes": [1, 2]`,
			accepted, ""},
		{oldVLLM, `"kv-transfer-config": "{\"kv_buffer_size\": 80m}", "allowed-origins": "[\"*\"]"`, accepted, ""},
		{oldVLLM, `"kv-cache-dtype": "k8v4"`, refused, `did you mean "turboquant_k8v4"`},
		{oldVLLM, `"kv-cache-dtype": "k8v4_nc"`, refused, `did you mean "turboquant_k8v4"`},
		{oldVLLM, `"kv-cache-dtype": "Auto"`, refused, `did you mean "auto"`},
		{oldVLLM, `"enable-log-stats": true`, refused, `did you mean "disable-log-stats"`},
		{oldVLLM, `"mm-processor-device": "cuda"`, refused, "vLLM 0.29.0"},
		{newVLLM, `"mm-processor-device": "cuda"`, accepted, ""},
		{oldVLLM, `"max-model-le": 8`, warned, "short for max-model-len"},
		{oldVLLM, `"max-num": 8`, refused, "max-num-seqs"},
		{oldVLLM, `"max-model-len": "1.5K"`, refused, "must be a whole number"},
		{oldVLLM, `"max-num-seqs": "4k"`, refused, "must be a whole number"},
		{oldVLLM, `"gpu-memory-utilization": "0,9"`, refused, "must be a number"},
		{oldVLLM, `"cudagraph-capture-sizes": [1, "x"]`, refused, `not "x"`},
		{oldVLLM, `"disable-log-stats": false`, refused, "write null"},
		{oldVLLM, `"enforce-eager": 1`, refused, "takes no value"},
		{oldVLLM, `"dtype": true`, refused, "needs a value"},
		{oldVLLM, `"dtype": ["half", "auto"]`, refused, "takes one value"},
		{oldVLLM, `"allowed-origins": ["a", "b"]`, refused, "JSON list in quotes"},
		{oldVLLM, `"limit-mm-per-prompt": "image=2"`, refused, "must be a map or JSON"},
		{oldVLLM, `"speculative-config": {"method": "mpt"}`, refused, `did you mean "mtp"`},
		{oldVLLM, `"speculative-config": {"num-speculative-tokens": 3}`,
			refused, `did you mean "num_speculative_tokens"`},
		{newVLLM, `"speculative-config": {"num-speculative-tokens": 3}`, accepted, ""},
		{oldVLLM, `"tool-call-parser": "hermse"`, warned, `(did you mean "hermes"?), unless a plugin`},
		{wrapped, `"profile": "fast"`, warned, "profile"},

		{llama, `"n-gpu-layers": "all", "flash-attn": 1, "mmap": false, "host": false,
			"spec-type": "draft-mtp,ngram-mod"`, accepted, ""},
		{llama, `"control-vector-layer-range": [1, 2], "override-tensor": "exps=CPU", "temp": "1e-1"`, accepted, ""},
		{llama, `"ctx-size": "32k"`, warned, "is read as 32"},
		{llama, `"ctx-size": "big"`, refused, "must be a number"},
		{llama, `"ctx-siz": 1`, refused, `did you mean "ctx-size"`},
		{llama, `"sm": "row"`, refused, `did you mean "split-mode"`},
		{llama, `"max-model-len": 1`, refused, "a flag of vLLM"},
		{llama, `"flash-attn": true`, refused, "one of on, off, auto"},
		{llama, `"metrics": false`, refused, "no --no-metrics"},
		{llama, `"draft-max": 3`, refused, "use --spec-draft-n-max"},
		{llama, `"spec-type": "none,mtp"`, refused, `did you mean "draft-mtp"`},
		{newLlama, `"ctx-szie": 1`, refused, `did you mean "ctx-size"`},
		{newLlama, `"cache-type-x": "f16"`, warned, "may differ"},
		{newLlama, `"cache-type-k": "q1_0"`, warned, "may differ"},
	} {
		t.Run(test.args, func(t *testing.T) {
			v := test.v
			testkit.Check(t, variant.DecodeJSON([]byte("{"+test.args+"}"), &v.Args))
			verdict, said := accepted, ""
			for _, problem := range catalogOf(v).Check(v, engines.Builds()) {
				verdict = warned
				if problem.Certain {
					verdict = refused
				}
				said += problem.Error() + "\n" + remedy.Of(problem) + "\n"
			}
			if verdict != test.verdict || !strings.Contains(said, test.says) {
				t.Errorf("%s, want %s with %q:\n%s", verdict, test.verdict, test.says, said)
			}
		})
	}
}

func TestOnlyOfficialImagesHaveEmbeddedCatalogs(t *testing.T) {
	for image, want := range map[string]string{
		"vllm/vllm-openai:v0.27.1":                                   "vLLM 0.27.1",
		"docker.io/vllm/vllm-openai-cpu:v0.25.1":                     "vLLM 0.25.1",
		"vllm/vllm-openai:v0.29.0@sha256:" + strings.Repeat("a", 64): "vLLM 0.29.0",
		"vllm/vllm-openai:v0.26.0":                                   "",
		"vllm/vllm-openai":                                           "",
		"someone/vllm-openai:v0.25.1":                                "",
		"ghcr.io/ggml-org/llama.cpp:server-b9222":                    "",
		"not an image":                                               "",
	} {
		var got string
		if catalog := vllm.Engine.Flags.For(image); catalog != nil {
			got = catalog.Source
		}
		if got != want {
			t.Errorf("%s has the catalog %q, want %q", image, got, want)
		}
	}
}

func TestComplete(t *testing.T) {
	for typed, want := range map[string][]string{
		"max-model":                       {"max-model-len="},
		"kv-cache-dtype=turboquant_k8":    {"kv-cache-dtype=turboquant_k8v4"},
		"enforce-eager=":                  {"enforce-eager=false", "enforce-eager=true"},
		"disable-log-stats=":              {"disable-log-stats=true"},
		"speculative-config.meth":         {"speculative-config.method="},
		"speculative-config.method=eagle": {"speculative-config.method=eagle", "speculative-config.method=eagle3"},
		"no-enforce":                      nil,
		"nothing=":                        nil,
	} {
		if diff := cmp.Diff(want, catalogOf(oldVLLM).Complete(typed)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", typed, diff)
		}
	}
}

func TestAnyInputGetsAShortAnswerOnOneLine(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 2))
	pieces := []string{
		"{", "}", `"`, ":", ",", "1", "k", "-", ".", "_", "=", "\n", "\x1b[2J",
		"\xff", "auto", "%s", strings.Repeat("9", 5000),
	}
	for _, v := range []variant.Variant{newVLLM, llama} {
		catalog := catalogOf(v)
		names := catalog.Names()
		for range 3000 {
			parts := make([]string, random.IntN(6))
			for i := range parts {
				parts[i] = pieces[random.IntN(len(pieces))]
			}
			word := strings.Join(parts, "")
			values := []any{word, []any{word, json.Number("1")}, map[string]any{word: word}}
			v.Args = variant.Args{names[random.IntN(len(names))]: values[random.IntN(len(values))]}
			for _, problem := range catalog.Check(v, engines.Builds()) {
				if text := problem.Error(); len(text) > 500 || strings.ContainsAny(text, "\n\x1b") {
					t.Fatalf("%.200q gives %.600q", v.Args, text)
				}
			}
		}
	}
}
