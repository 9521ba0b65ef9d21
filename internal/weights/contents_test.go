package weights_test

import (
	"maps"
	"testing"

	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/weights"
)

// hereAndOnTheHub returns the same files as a folder and as a repository.
func hereAndOnTheHub(t *testing.T, content files) []weights.Contents {
	t.Helper()
	hub := hubtest.New(t)
	hub.Add("org/name", hubtest.Repo{Files: content})
	store := weights.Store{Cache: t.TempDir(), Endpoint: hub.URL}
	return []weights.Contents{
		testkit.Must(store.Contents(t.Context(), weights.Source{Path: write(t, t.TempDir(), content)}))(t),
		testkit.Must(store.Contents(t.Context(), weights.Source{Repo: "org/name"}))(t),
	}
}

func TestTheTemplateIsTheOneThatServesTools(t *testing.T) {
	const tokenizer = "tokenizer_config.json"
	for want, texts := range map[string]map[string]string{
		"":        {tokenizer: `{"chat_template": null}`},
		"inline":  {tokenizer: "\ufeff{\r\n" + `"chat_template": "inline"}`},
		"file":    {tokenizer: `{"chat_template": "inline"}`, "chat_template.jinja": "file"},
		"json":    {tokenizer: `{}`, "chat_template.json": `{"chat_template": "json"}`},
		"further": {"chat_template.jinja": "file", "additional_chat_templates/tool_use.jinja": "further"},
		"named": {tokenizer: `{"chat_template": [{"name": "default", "template": "plain"},
			{"name": "tool_use", "template": "named"}]}`},
	} {
		content := hubtest.Model()
		for name, text := range texts {
			content[name] = []byte(text)
		}
		for _, contents := range hereAndOnTheHub(t, content) {
			model := testkit.Must(contents.Model(t.Context()))(t)
			if model.Template != want || model.Bytes < 300_000 || model.Bytes > 301_000 {
				t.Errorf("%s: want %q, got %q and %d bytes", model.Source, want, model.Template, model.Bytes)
			}
		}
	}
}

func TestADamagedTokenizerConfigIsNamed(t *testing.T) {
	content := hubtest.Model()
	content["tokenizer_config.json"] = []byte(`{"chat_template": "cut sh`)
	_, err := hereAndOnTheHub(t, content)[0].Model(t.Context())
	wantError(t, err, "tokenizer_config.json of ", "cannot be read", "download that file again")
}

func TestAGGUFIsReadFromItsHeader(t *testing.T) {
	metadata := map[string]any{
		"general.architecture": "llama", "llama.context_length": 4096, "llama.heads": []int{8, 0},
		"tokenizer.chat_template": "plain",
	}
	first := hubtest.GGUFWith(metadata, 5000)
	for _, contents := range hereAndOnTheHub(t, files{
		"m-Q8_0-00001-of-00002.gguf": first, "m-Q8_0-00002-of-00002.gguf": first,
	}) {
		contents.Source.File = testkit.Must(contents.UsualQuantization())(t).File
		model := testkit.Must(contents.Model(t.Context()))(t)
		testkit.Equal(t,
			[]any{"plain", int64(2 * len(first)), 4096.0, []float64{8, 0}, 2.0, map[string]int64{"a": 5000}},
			[]any{
				model.Template, model.Bytes, model.GGUF.Number("context_length"), model.GGUF.Metadata["llama.heads"],
				model.GGUF.Metadata["tokenizer.ggml.tokens"], model.GGUF.Tensors,
			})
	}
}

func TestQuantizationsAreFoundByTheirLabels(t *testing.T) {
	content := files{}
	for _, name := range []string{
		"Qwen3-8B-Q4_K_M.gguf", "Qwen3-8B-UD-Q4_K_XL.gguf", "qwen3.iq2_xxs.gguf", "mmproj-F16.gguf", "imatrix.gguf",
		"BF16/Qwen3-8B-BF16-00001-of-00002.gguf", "BF16/Qwen3-8B-BF16-00002-of-00002.gguf",
		"a-Q8_0.gguf", "b-Q8_0.gguf",
	} {
		content[name] = hubtest.GGUF(8)
	}
	contents := hereAndOnTheHub(t, content)[1]
	for wanted, want := range map[string]string{
		"q4_k_m": "Qwen3-8B-Q4_K_M.gguf", "Q4_K_XL": "Qwen3-8B-UD-Q4_K_XL.gguf", "IQ2_XXS": "qwen3.iq2_xxs.gguf",
		"bf16": "BF16/Qwen3-8B-BF16-00001-of-00002.gguf", "b-Q8_0.gguf": "b-Q8_0.gguf",
		"BF16/Qwen3-8B-BF16-00002-of-00002.gguf": "BF16/Qwen3-8B-BF16-00001-of-00002.gguf",
	} {
		testkit.Equal(t, want, testkit.Must(contents.Quantization(wanted))(t).File)
	}
	testkit.Equal(t, "Q4_K_M", testkit.Must(contents.UsualQuantization())(t).Label)
	_, err := contents.Quantization("Q4KM")
	wantError(t, err, `did you mean "Q4_K_M"`, "UD-Q4_K_XL")
	_, err = contents.Quantization("Q8_0")
	wantError(t, err, "a-Q8_0.gguf, b-Q8_0.gguf")
	_, err = contents.Quantization("F16")
	wantError(t, err, `no quantization "F16"`)

	maps.DeleteFunc(content, func(name string, _ []byte) bool { return name[1] != '-' })
	_, err = hereAndOnTheHub(t, content)[1].UsualQuantization()
	wantError(t, err, "several files in Q8_0", "a-Q8_0.gguf")
}
