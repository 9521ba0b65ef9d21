package weights_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"club/internal/weights"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]weights.Source{
		"Qwen/Qwen3-0.6B":                          {Repo: "Qwen/Qwen3-0.6B"},
		" a/b@refs/pr/1\r\n":                       {Repo: "a/b", Revision: "refs/pr/1"},
		"/mnt/my models/x@1/":                      {Path: "/mnt/my models/x@1"},
		"https://huggingface.co/a/b/":              {Repo: "a/b"},
		"https://huggingface.co/a/b?library=vllm":  {Repo: "a/b"},
		"hf.co/a/b/tree/4.0bpw":                    {Repo: "a/b", Revision: "4.0bpw"},
		"https://huggingface.co/a/b/tree/refs%2Fx": {Repo: "a/b", Revision: "refs/x"},
	} {
		if got, err := weights.Parse(text); err != nil || got != want {
			t.Errorf("Parse(%q) = %#v, %v; want %#v", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"":                        "org/name",
		"gpt2":                    "not a repository name",
		"a/b/c":                   "not a repository name",
		"a/b--c":                  "not a repository name",
		"https://example.com/a/b": "not a repository name",
		"~/models/x":              "not absolute",
		"./x":                     "not absolute",
		"a/b@":                    "no revision",
		"a/b@../../x":             "not a branch",
		"hf.co/datasets/a/b":      "not a model's page",
		"hf.co/a/b/blob/main/q4":  `model-file: "q4"`,
		strings.Repeat("a", 5000): "longer than",
	} {
		_, err := weights.Parse(text)
		wantError(t, err, want)
	}
}

func TestWhatParsesRoundTripsAndStaysInTheCache(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{
		"a", "a/b", "a/b@", "B9", "/", "@", ".", "..", "-", "_", " ", "%2F", "\x00", "é", "hf.co/", "/tree/",
	}
	store, parsed := weights.Store{Cache: t.TempDir()}, 0
	for range 20_000 {
		var text strings.Builder
		for range 1 + random.IntN(6) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		source, err := weights.Parse(text.String())
		if err != nil || source.Path != "" {
			continue
		}
		parsed++
		if again, err := weights.Parse(source.String()); err != nil || again != source {
			t.Fatalf("%q parses as %#v, and that as %#v, %v", &text, source, again, err)
		}
		location, err := store.Locate(source)
		if err != nil || filepath.Dir(location.Root) != store.Cache || !strings.HasPrefix(location.Rel, "snapshots/") {
			t.Fatalf("%q is located at %+v, %v", &text, location, err)
		}
	}
	if parsed < 100 {
		t.Errorf("only %d inputs parsed", parsed)
	}
}

func TestCacheDir(t *testing.T) {
	env := map[string]string{}
	for _, step := range []struct{ variable, value, want string }{
		{"OTHER", "/o", ""},
		{"HOME", "/home/u", "/home/u/.cache/huggingface/hub"},
		{"XDG_CACHE_HOME", "/x", "/x/huggingface/hub"},
		{"HF_HOME", "~/hf", "/home/u/hf/hub"},
		{"HUGGINGFACE_HUB_CACHE", "$OTHER/old", "/o/old"},
		{"HF_HUB_CACHE", "/new/", "/new"},
	} {
		env[step.variable] = step.value
		if got := weights.CacheDir(func(name string) string { return env[name] }); got != step.want {
			t.Errorf("with %s added: got %q, want %q", step.variable, got, step.want)
		}
	}
}
