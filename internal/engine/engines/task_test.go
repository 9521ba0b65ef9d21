package engines_test

import (
	"strings"
	"testing"

	"club/internal/engine/engines"
	"club/internal/testkit"
	"club/internal/topology"
	"club/internal/variant"
)

func TestFlagsTellTheTaskUnlessTheVariantDoes(t *testing.T) {
	for _, c := range []struct {
		engine, model, args string
		want                variant.Task
	}{
		{llama, "", `{"embeddings": false}`, variant.Chat},
		{llama, "", `{"embedding": true}`, variant.Embed},
		{llama, "", `{"embeddings": true, "pooling": "rank"}`, variant.Rerank},
		{llama, "", `{"reranking": true}`, variant.Rerank},
		{vLLM, "org/reranker", `{}`, variant.Chat},
		{vLLM, "org/e5", `{"runner": "pooling"}`, variant.Embed},
		{vLLM, "org/Reranker", `{"runner": "pooling"}`, variant.Rerank},
		{vLLM, "", `{"runner": "pooling", "hf-overrides": {"architectures": ["AForSequenceClassification"]}}`,
			variant.Rerank},
		{vLLM, "", `{"convert": "embed"}`, variant.Embed},
		{vLLM, "", `{"task": "score"}`, variant.Rerank},
	} {
		v := with(t, c.engine, c.args)
		v.Model = c.model
		if got := engines.Of(v).TaskOf(v); got != c.want {
			t.Errorf("%s with %s: got %s, want %s", c.model, c.args, got, c.want)
		}
		v.Task = variant.Chat
		testkit.Equal(t, variant.Chat, engines.Of(v).TaskOf(v))
	}
}

func TestATaskAddsWhatItNeedsAndTheUserHasNotSet(t *testing.T) {
	for _, c := range []struct {
		engine     string
		task       variant.Task
		args, want string
	}{
		{vLLM, variant.Rerank, `{}`, "--runner pooling"},
		{vLLM, variant.Embed, `{"runner": "auto"}`, "--runner auto"},
		{vLLM, variant.Chat, `{}`, ""},
		{llama, variant.Embed, `{}`, "--batch-size 8192 --embeddings --metrics --ubatch-size 8192"},
		{llama, variant.Rerank, `{"ctx-size": 4096, "parallel": 4}`,
			"--batch-size 1024 --ctx-size 4096 --metrics --parallel 4 --reranking --ubatch-size 1024"},
		{llama, variant.Embed, `{"embedding": true, "ubatch-size": 16384}`,
			"--batch-size 16384 --embedding --metrics --ubatch-size 16384"},
		{llama, "", `{"embeddings": true}`, "--embeddings --metrics"},
	} {
		v := with(t, c.engine, c.args)
		v.Task = c.task
		eng := engines.Of(v)
		setup := testkit.Must(eng.Configure(v, topology.Placement{}))(t)
		_, got, _ := strings.Cut(strings.Join(eng.Command("/m", []string{"NAME"}, setup.Args), " "), "NAME")
		testkit.Equal(t, c.want, strings.TrimSpace(got))
		for flag := range setup.Args {
			if v.Args[flag] == nil && setup.Reasons["--"+flag] == "" {
				t.Errorf("%s was added without a reason", flag)
			}
		}
	}
}
