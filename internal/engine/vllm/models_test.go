package vllm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"club/internal/engine"
	"club/internal/remedy"
	"club/internal/testkit"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/weights"
)

const (
	tools    = `{{ tools | tojson }}`
	reply    = `{% if add_generation_prompt %}`
	jsonCall = tools + `<tool_call>`
)

// sample is a model on one card. What it leaves out is that of a plain chat model on an RTX 3090.
type sample struct {
	name, architecture, config, template, modules, chip, image string
	args                                                       variant.Args
}

func (s sample) advise() (engine.Advice, error) {
	config := fmt.Sprintf(`{"architectures": [%q], %s}`,
		cmp.Or(s.architecture, "LlamaForCausalLM"), cmp.Or(s.config, `"model_type": "llama"`))
	b := engine.Brief{Image: s.image, Args: s.args, Model: weights.Model{
		Source:      weights.Source{Repo: "Embed-Rerank/" + cmp.Or(s.name, "model")},
		Description: weights.Description{Config: []byte(config)},
		Sidecars:    map[string][]byte{"modules.json": []byte(s.modules)},
	}}
	if s.template != "none" {
		b.Model.Template = cmp.Or(s.template, "{{ messages }}")
	}
	if s.chip != "cpu" {
		b.Cards = []topology.Card{{ComputeCapability: s.chip}}
	}
	return Engine.Models.Advise(b)
}

func argsOf(advice engine.Advice) variant.Args {
	args := variant.Args{}
	for _, choice := range advice.Flags {
		if choice.Value != nil {
			args[choice.Name] = choice.Value
		}
	}
	return args
}

func quantized(method string) string {
	return `"quantization_config": {"quant_method": ` + method + `}`
}

func TestTheTemplateDecidesTheParsers(t *testing.T) {
	for _, c := range []struct {
		sample
		tools, reasoning string
	}{
		{sample{template: `<tool_call>{{ m['tools'] }}`}, "", ""},
		{sample{template: jsonCall + `{{ m.split('<think>') }}` + reply}, "hermes", ""},
		{sample{template: jsonCall + `{% if enable_thinking %}<think>`}, "hermes", "qwen3"},
		{sample{template: jsonCall + reply + `<think>`}, "hermes", "deepseek_r1"},
		{sample{template: jsonCall + `<function=f><parameter=p>`}, "qwen3_coder", ""},
		{sample{template: jsonCall + `<arg_key><think>`}, "glm47", "glm47"},
		{sample{template: tools + `<arg_key>`, architecture: "LagunaForCausalLM"}, "poolside_v1", "poolside_v1"},
		{sample{template: tools + `<|START_ACTION|>`}, "", ""},
		{sample{template: `</think>`, name: "DeepSeek-R1-0528"}, "", "deepseek_r1"},
		{sample{template: "none", architecture: "DeepseekV4ForCausalLM"}, "deepseek_v4", "deepseek_v4"},
		{sample{template: "none", name: "Devstral-Small"}, "mistral", ""},
		{sample{template: tools + `[TOOL_CALLS][THINK]`}, "mistral", "mistral"},
		{sample{template: tools + `[TOOL_CALLS][THINK]`, image: "vllm/vllm-openai:v0.25.1"}, "mistral", ""},
	} {
		args := argsOf(testkit.Must(c.advise())(t))
		testkit.Equal(t, []any{c.template, c.tools, c.tools != "", c.reasoning},
			[]any{c.template, args.Text(toolParser), args.Flag(autoToolChoice, false), args.Text(reasoningParser)})
	}
}

func TestAGuessNamesWhatToTryNext(t *testing.T) {
	guess := testkit.Must(sample{template: jsonCall + `<function=f><parameter=p>`}.advise())(t).Flags[0]
	testkit.Equal(t, "tools", guess.ProvedBy)
	testkit.Equal(t, [][]string{{"tool-call-parser=hermes"}, {"tool-call-parser=null", "enable-auto-tool-choice=null"}},
		guess.Next)
}

func TestTheParserAndTheTemplateAgreeOnWhetherThinkingIsOn(t *testing.T) {
	for test, want := range map[string]string{
		"is defined and enable_thinking is true":  `{"enable_thinking":false}`,
		"is defined and enable_thinking is false": "",
		"is true": `{"enable_thinking":true}`,
	} {
		s := sample{template: `{% if enable_thinking ` + test + ` %}<think>`}
		testkit.Equal(t, want, argsOf(testkit.Must(s.advise())(t)).Text("default-chat-template-kwargs"))
	}
}

func TestTheUsersRunnerDecidesTheTask(t *testing.T) {
	for runner, want := range map[string]variant.Task{"pooling": variant.Embed, "generate": variant.Chat} {
		for _, name := range []string{"embedding-chat", "chat"} {
			advice := testkit.Must(sample{name: name, args: variant.Args{runnerFlag: runner}}.advise())(t)
			testkit.Equal(t, want, advice.Task.Value)
		}
	}
}

func TestTheDataNamesOnlyWhatVLLMHas(t *testing.T) {
	newest := flagSource.Newest()
	for flag, rules := range map[string][]parserRule{toolParser: known().Tools, reasoningParser: known().Reasoning} {
		for _, rule := range rules {
			for _, parser := range append([]string{rule.Parser}, rule.Related...) {
				if rule.Reason == "" || parser != "" && !slices.Contains(newest.Lookup(flag).Choices, parser) {
					t.Errorf("%s %q is unknown, or has no reason", flag, parser)
				}
			}
		}
	}
	for _, f := range known().Families {
		v := variant.Variant{Args: argsOf(engine.Advice{Flags: f.Flags})}
		testkit.Equal(t, 0, len(newest.Check(v, nil)))
	}
}

func TestTasks(t *testing.T) {
	for want, samples := range map[variant.Task][]sample{
		variant.Chat: {
			{name: "Embedded-Coder"}, {architecture: "ChatGLMModel"},
			{template: "none", args: variant.Args{"chat-template": "{{ messages }}"}},
		},
		variant.Embed: {
			{architecture: "BertModel"}, {architecture: "Qwen3Model"}, {architecture: "NewModel"},
			{modules: `[{"type": "sentence_transformers.models.Pooling"}]`}, {name: "Qwen3-Embedding-4B"},
		},
		variant.Rerank: {
			{architecture: "BertForSequenceClassification", config: `"id2label": {"0": "score"}`},
			{architecture: "Qwen3ForCausalLM", name: "QWEN3-Reranker-4B"},
			{architecture: "GemmaForCausalLM", name: "bge-reranker-v2-gemma"},
		},
	} {
		for _, s := range samples {
			testkit.Equal(t, want, testkit.Must(s.advise())(t).Task.Value)
		}
	}
}

func TestTheImageIsTheOldestThatWillDo(t *testing.T) {
	const ownCode = `"model_type": "new", "auto_map": {"AutoConfig": "a.B"}`
	for want, samples := range map[string][]sample{
		"vllm/vllm-openai:v0.25.1": {
			{}, {config: quantized(`"auto-round"`)}, {config: quantized(`"modelopt", "quant_algo": "NVFP4"`)},
			{config: quantized(`"modelopt"`), chip: "8.9"},
			{config: `"model_type": "phi3", "auto_map": {"AutoConfig": "a.B"}`},
			{config: ownCode, args: variant.Args{"trust-remote-code": true}},
		},
		"vllm/vllm-openai:v0.27.1":     {{config: quantized(`"modelopt"`)}, {template: "[THINK]"}},
		"vllm/vllm-openai:v0.29.0":     {{architecture: "HYV4ForCausalLM"}},
		"vllm/vllm-openai-cpu:v0.25.1": {{chip: "cpu"}},
		"mine:1":                       {{architecture: "NovelForCausalLM", image: "mine:1"}},
	} {
		for _, s := range samples {
			testkit.Equal(t, want, testkit.Must(s.advise())(t).Image.Value)
		}
	}
}

func TestRefusalsSayWhatWouldWork(t *testing.T) {
	for _, c := range []struct {
		sample
		problem, next string
	}{
		{sample{architecture: "WhisperForConditionalGeneration"}, "speech", "chat"},
		{sample{architecture: "BertForSequenceClassification"}, "2 classes", "chat"},
		{sample{name: "new-reranker"}, "reranker", "hf-overrides"},
		{sample{template: "none"}, "base model", "Instruct"},
		{sample{architecture: "NovelForCausalLM"}, "0.29.0 does not know", "--image"},
		{sample{architecture: "HYV4ForCausalLM", image: "vllm/vllm-openai:v0.25.1"}, "0.25.1 does not know", "--image"},
		{sample{config: quantized(`"exl3"`)}, "exl3", "AWQ"},
		{sample{config: `"quantization": {"bits": 4}`}, "MLX", "AWQ"},
		{sample{config: quantized(`"mxfp4"`), chip: "7.5"}, "8.0", "GGUF"},
		{sample{config: quantized(`"bitsandbytes"`), chip: "cpu"}, "only on a card", "GGUF"},
		{sample{chip: "6.1"}, "RTX 20", "GGUF"},
		{sample{config: `"model_type": "new", "auto_map": {"AutoConfig": "a.B"}`}, "Python", "--set trust-remote-code"},
		{sample{config: `"cut`}, "cannot be read", "again"},
	} {
		_, err := c.advise()
		testkit.ErrorContains(t, err, c.problem)
		testkit.Contains(t, remedy.Of(err), c.next)
	}
}

func TestTheContextIsTheLongestThatVLLMAccepts(t *testing.T) {
	const base = `"max_position_embeddings": 1000, `
	for config, want := range map[string]int{
		base + `"limit": [0, Infinity, NaN], "seq_length": 500, "head_dim": "odd"`:                      500,
		base + `"rope_scaling": {"type": "yarn", "factor": 4, "original_max_position_embeddings": 800}`: 3200,
		base + `"rope_parameters": {"rope_type": "linear", "factor": 2}`:                                2000,
		base + `"rope_scaling": {"rope_type": "llama3", "factor": 8}`:                                   1000,
		base + `"text_config": {"max_position_embeddings": 70}`:                                         70,
		`"text_config": {"model_type": "gemma3_text", "rope_scaling": {"factor": 8}}`:                   131072,
		`"max_position_embeddings": 1e30`:                                                               0,
	} {
		testkit.Equal(t, want, testkit.Must(sample{config: config}.advise())(t).Context)
	}
	encoder := sample{architecture: "XLMRobertaModel", config: `"max_position_embeddings": 514`}
	testkit.Equal(t, 0, testkit.Must(encoder.advise())(t).Context)
}

func TestAnEightBitCacheOnlyWhereItWorks(t *testing.T) {
	for _, c := range []struct {
		kind, chip string
		head       int
		want       bool
	}{
		{"qwen3", "8.6", 128, true}, {"qwen3", "7.5", 128, false}, {"qwen3", "cpu", 128, false},
		{"llama", "8.6", 96, false}, {"qwen2", "8.9", 128, false},
		{"gemma4_text", "8.6", 256, false}, {"gemma4_text", "8.9", 256, true},
	} {
		s := sample{config: fmt.Sprintf(`"model_type": %q, "head_dim": %d`, c.kind, c.head), chip: c.chip}
		if got := testkit.Must(s.advise())(t).KVTypes; slices.Contains(got, "fp8_e4m3") != c.want {
			t.Errorf("%v gets %v", c, got)
		}
	}
}

func TestSize(t *testing.T) {
	testkit.Equal(t, engine.SizeFlags{}, size(engine.Size{KVType: "auto"}))
	testkit.Equal(t, engine.SizeFlags{
		Context: variant.Args{"max-model-len": json.Number("4096")}, KVType: variant.Args{"kv-cache-dtype": "fp8_e4m3"},
		Streams: variant.Args{"max-num-seqs": json.Number("2")},
		Memory:  variant.Args{utilizationFlag: json.Number("0.3")},
	}, size(engine.Size{Context: 4096, Streams: 2, KVType: "fp8_e4m3", Share: 0.3}))
}
