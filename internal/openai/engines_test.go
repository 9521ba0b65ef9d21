package openai

import (
	"net/http"
	"path/filepath"
	"testing"

	"club/internal/testkit"
)

// The files under testdata are the output of vLLM 0.25.1 (with n-gram drafts) and
// llama.cpp b9222, serving SmolLM2-135M-Instruct on a CPU.
func replaying(t *testing.T, engine, file string) *Client {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join("testdata", engine, file))
	})
}

func TestRealVLLM(t *testing.T) {
	models, err := replaying(t, "vllm", "models.json").Models(t.Context())
	testkit.Check(t, err)
	testkit.Equal(t, []Model{{ID: "smollm2-135m-instruct", Context: 4096}}, models)

	var text string
	collect := func(d Delta) { text += d.Content }
	reply, err := replaying(t, "vllm", "stream.sse").Stream(t.Context(), Request{}, collect)
	const said = "The capital of France is Paris. It's a city that has been a beacon for art, culture"
	testkit.Check(t, err)
	testkit.Equal(t, Reply{Content: said, FinishReason: "length", Usage: Usage{37, 20, nil}}, reply)
	testkit.Equal(t, said, text)
}

func TestRealLlamaCpp(t *testing.T) {
	models, err := replaying(t, "llamacpp", "models.json").Models(t.Context())
	testkit.Check(t, err)
	testkit.Equal(t, []Model{{"smollm2-135m-instruct", []string{"smollm2-135m-instruct"}, 4096}}, models)

	want := Reply{Content: "The capital of France is Paris.", FinishReason: "stop"}
	want.Usage = Usage{43, 8, &PromptDetails{Cached: new(24)}}
	want.Timings = &Timings{Cached: 24, Predicted: 8, Prompt: 19, PromptMS: 925.221, PredictedMS: 1435.475}
	reply, err := replaying(t, "llamacpp", "stream.sse").Stream(t.Context(), Request{}, func(Delta) {})
	testkit.Check(t, err)
	testkit.Equal(t, want, reply)

	want.Usage.Details.Cached = new(42)
	want.Timings = &Timings{Cached: 42, Predicted: 8, Prompt: 1, PromptMS: 302.804, PredictedMS: 2187.468}
	reply, err = replaying(t, "llamacpp", "reply.json").Chat(t.Context(), Request{})
	testkit.Check(t, err)
	testkit.Equal(t, want, reply)
}

func TestCachedTokensAreKnownOnlyIfTheServerSays(t *testing.T) {
	const unknown = -1
	for name, tt := range map[string]struct {
		details *PromptDetails
		timings *Timings
		want    int
	}{
		"in the usage":          {&PromptDetails{Cached: new(32)}, nil, 32},
		"none in the usage":     {&PromptDetails{Cached: new(0)}, nil, 0},
		"in the timings":        {nil, &Timings{Cached: 24, Prompt: 19}, 24},
		"timings without them":  {nil, &Timings{Prompt: 19}, unknown},
		"details of other kind": {&PromptDetails{}, nil, unknown},
		"nowhere":               {nil, nil, unknown},
	} {
		got, known := Reply{Usage: Usage{43, 8, tt.details}, Timings: tt.timings}.CachedTokens()
		if !known {
			got = unknown
		}
		if got != tt.want {
			t.Errorf("%s: got %d, want %d", name, got, tt.want)
		}
	}
}
