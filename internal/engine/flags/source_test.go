package flags_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"club/internal/engine/engines"
	"club/internal/engine/flags"
	"club/internal/engine/llamacpp"
	"club/internal/variant"
)

func TestAnAnswerThatIsNoCatalogIsAnError(t *testing.T) {
	for _, e := range engines.All {
		for _, answer := range []string{
			"", "null", "{}", `{"flags": [{}]}`, "usage: server\n  --model FILE  a model\n", "-h, --help   help\n",
		} {
			run := func(context.Context, ...string) ([]byte, error) { return []byte(answer), nil }
			if _, err := e.Flags.Ask(t.Context(), run); err == nil {
				t.Errorf("%s: %q passed for a catalog", e.Name, answer)
			}
		}
	}
}

func TestLlamaServerIsAlsoLookedForOnThePath(t *testing.T) {
	catalog, err := llamacpp.Engine.Flags.Ask(t.Context(), func(_ context.Context, command ...string) ([]byte, error) {
		if command[0] != "llama-server" {
			return nil, errors.New("no such file")
		}
		return []byte("-m,    --model FNAME     a model\r\n--port PORT\r\n      a port\r\n--mlock     lock\r\n"), nil
	})
	if err != nil || catalog.Lookup("port").Min != 1 || catalog.Lookup("mlock").Max != 0 {
		t.Errorf("got %+v, %v", catalog, err)
	}
}

func TestEveryEmbeddedFileIsAWholeCatalogInUse(t *testing.T) {
	builds := engines.Builds()
	if files, _ := filepath.Glob("../*/catalogs/*"); len(files) != len(builds) {
		t.Errorf("%d files for %d builds", len(files), len(builds))
	}
	for _, b := range builds {
		// Asking checks a catalog, and gives it the format of today.
		stored := *b.Catalog()
		source := flags.Source{
			Read: func(context.Context, flags.Runner) (*flags.Catalog, error) { return &stored, nil },
		}
		if asked, err := source.Ask(t.Context(), nil); err != nil || asked.Format != b.Catalog().Format {
			t.Errorf("%s is outdated; run make catalogs", stored.Source)
		}
	}
}

// BenchmarkFirstCheck is what flag checking adds to a command.
func BenchmarkFirstCheck(b *testing.B) {
	v := variant.Variant{
		Args: variant.Args{
			"max-model-len": "32k", "kv-cache-dtype": "fp8", "speculative-config": map[string]any{"method": "mtp"},
		},
	}
	b.ReportAllocs()
	for b.Loop() {
		builds := flags.Embedded(os.DirFS("../vllm"), "vllm", "vLLM", "0.29.0")
		if problems := builds[0].Catalog().Check(v, nil); problems != nil {
			b.Fatal(problems)
		}
	}
}
