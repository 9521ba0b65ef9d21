package llamacpp

import (
	"maps"
	"testing"

	"club/internal/engine"
	"club/internal/remedy"
	"club/internal/testkit"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/weights"
)

type metadata = map[string]any

func brief(template, tensor string, more metadata) engine.Brief {
	g := weights.GGUF{Metadata: metadata{"general.architecture": "llama", "llama.context_length": 32768.0}}
	maps.Copy(g.Metadata, more)
	if tensor != "" {
		g.Tensors = map[string]int64{tensor: 1}
	}
	return engine.Brief{Model: weights.Model{Template: template, Description: weights.Description{GGUF: &g}}}
}

// setUp returns the advice, and its flags at the largest size, which llama.cpp must know.
func setUp(t *testing.T, b engine.Brief) (engine.Advice, variant.Variant) {
	t.Helper()
	advice := testkit.Must(advise(b))(t)
	sized := size(engine.Size{Context: advice.Context, Streams: 2, KVType: advice.KVTypes[len(advice.KVTypes)-1]})
	v := variant.Variant{Args: sized.Context}
	maps.Copy(v.Args, sized.Streams)
	maps.Copy(v.Args, sized.KVType)
	for _, choice := range advice.Flags {
		if choice.Value != nil {
			v.Args[choice.Name] = choice.Value
		}
	}
	testkit.Equal(t, 0, len(flagSource.Newest().Check(v, nil)))
	return advice, v
}

func TestAChatModelPromisesWhatItsTemplateCanDo(t *testing.T) {
	for template, able := range map[string]bool{
		"{{ messages }}": false, "{{ tools }}{% if add_generation_prompt %}<think>": true,
	} {
		b := brief(template, "output.weight", metadata{"llama.attention.key_length": 128.0})
		b.Cards = make([]topology.Card, 1)
		advice, v := setUp(t, b)
		got := traits(&engine.ArgReader{Variant: v})
		testkit.Equal(t, []any{able, able, 32768, cudaImage, "all", "q8_0"}, []any{
			got.Tools, got.Reasoning, got.Context, advice.Image.Value, v.Args["n-gpu-layers"], v.Args["cache-type-v"],
		})
	}
}

func TestAPoolingModelTakesItsLongestInputInOneStep(t *testing.T) {
	for _, c := range []struct {
		engine.Brief
		task    variant.Task
		pooling string
	}{
		{brief("{{ tools }}", "w", metadata{"llama.pooling_type": 3.0}), variant.Embed, ""},
		{brief("", "w", metadata{"llama.attention.causal": 0.0}), variant.Embed, "mean"},
		{brief("", "cls.weight", metadata{"llama.attention.causal": 0.0}), variant.Rerank, ""},
		{brief("", "", metadata{"llama.pooling_type": 4.0, "split.count": 2.0}), variant.Rerank, ""},
	} {
		advice, v := setUp(t, c.Brief)
		testkit.Equal(t, []any{c.task, c.pooling, "8192", "8192"},
			[]any{advice.Task.Value, v.Args.Text("pooling"), v.Args.Text("ctx-size"), v.Args.Text("ubatch-size")})
	}
}

func TestFilesThatCannotServeAreRefused(t *testing.T) {
	for problem, b := range map[string]engine.Brief{
		"sees or hears":   brief("", "w", metadata{"general.architecture": "clip"}),
		"adapter":         brief("t", "w", metadata{"general.type": "adapter"}),
		"without weights": brief("t", "", nil),
		"too new":         brief("t", "w", metadata{"general.architecture": "novelty"}),
		"base model":      brief("", "w", nil),
		"3 classes":       brief("", "cls.output.weight", metadata{"llama.classifier.output_labels": 3.0}),
		"gives scores":    brief("t", "w", metadata{"general.name": "Qwen3 Reranker"}),
	} {
		_, err := advise(b)
		testkit.ErrorContains(t, err, problem)
		if remedy.Of(err) == "" {
			t.Errorf("%v has no next step", err)
		}
	}
}
