package weights_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/weights"
)

func TestWhatPeopleTypeAndPasteForAModel(t *testing.T) {
	dir := testkit.Must(filepath.EvalSymlinks(write(t, t.TempDir(), files{
		"here/it/config.json": []byte("{}"), "here/it/model.safetensors": nil, "a:b/config.json": []byte("{}"),
		"one.gguf": nil, "sha256-ab": hubtest.GGUF(8), "variant": []byte("extends: dual"),
	})))(t)
	t.Chdir(dir)
	const page = "https://huggingface.co/org/name"
	for text, want := range map[string]string{
		"org/name":                               "org/name",
		"\torg/name:q4_k_m\n":                    "org/name:q4_k_m",
		"org/name@v2:Q8_0":                       "org/name@v2:Q8_0",
		"hf.co/org/name:Q6_K":                    "org/name:Q6_K",
		"hf.co/org/name:latest":                  "org/name",
		page + "/":                               "org/name",
		page + "?library=vllm#use":               "org/name",
		page + "/tree/main":                      "org/name",
		page + "/tree/refs%2Fpr%2F3":             "org/name@refs/pr/3",
		page + "/discussions/12":                 "org/name",
		page + "/blob/main/config.json":          "org/name",
		page + "/blob/main/big/m-Q8_0.gguf":      "org/name:m-Q8_0.gguf",
		page + "/resolve/v2/m.gguf?download=yes": "org/name@v2:m.gguf",
		page + "?show_file_info=m.gguf":          "org/name:m.gguf",
		"here/it":                                dir + "/here/it",
		"./here/it/":                             dir + "/here/it",
		"here/it:Q8_0":                           dir + "/here/it:Q8_0",
		"here/it/model.safetensors":              dir + "/here/it",
		"a:b":                                    dir + "/a:b",
		"one.gguf":                               dir + "/one.gguf",
		"./gone.gguf":                            dir + "/gone.gguf",
		"./sha256-ab":                            dir + "/sha256-ab",
	} {
		if got := testkit.Must(weights.ParseTyped(text))(t).String(); got != want || !weights.NamesModel(text) {
			t.Errorf("%q: want the model %s, got %s (%t)", text, want, got, weights.NamesModel(text))
		}
	}
	for _, text := range []string{"", "-", ":", "dual", "llama3:8b", "./variant", "./gone", "/dev/stdin"} {
		if weights.NamesModel(text) {
			t.Errorf("%q was taken for a model", text)
		}
	}
}

func TestWhatIsTypedReadsBackTheSame(t *testing.T) {
	t.Chdir(t.TempDir())
	pieces := []string{
		"org", "name", "/", "/", ":", "@", "Q4_K_M", ".gguf", "hf.co/", "blob/main/", "?", "%2F", "..", " ",
	}
	random, parsed := rand.New(rand.NewPCG(14, 0)), 0
	for range 20_000 {
		var text strings.Builder
		for range 1 + random.IntN(8) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		typed, err := weights.ParseTyped(text.String())
		if err != nil || typed.Repo == "" {
			continue
		}
		parsed++
		if again, err := weights.ParseTyped(typed.String()); err != nil || again.Source != typed.Source {
			t.Fatalf("%q gave %+v, and then %+v, %v", &text, typed, again, err)
		}
	}
	if parsed < 100 {
		t.Errorf("only %d were repositories", parsed)
	}
}

func TestAModelInTheCacheKeepsItsName(t *testing.T) {
	snapshot := "/hub/models--org--name/snapshots/" + strings.Repeat("a", 40)
	for path, want := range map[string]string{snapshot: "name", snapshot + "/m-Q8_0.gguf": "m-Q8_0", "/a/b.1": "b.1"} {
		testkit.Equal(t, want, weights.Source{Path: path}.Name())
	}
}
