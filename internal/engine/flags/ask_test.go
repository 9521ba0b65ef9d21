package flags

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"testing"
	"time"

	"club/internal/variant"
)

func TestAnAnswerThatIsNoCatalogIsAnError(t *testing.T) {
	for _, engine := range []string{variant.VLLM, variant.LlamaCpp} {
		for _, answer := range []string{"", "null", "{}", `{"flags": [{}]}`, "usage: server\n  --model FILE  a model\n", "-h, --help   help\n"} {
			run := func(context.Context, ...string) ([]byte, error) { return []byte(answer), nil }
			if _, err := Ask(t.Context(), engine, run); err == nil {
				t.Errorf("%s: %q passed for a catalog", engine, answer)
			}
		}
	}
}

func TestLlamaServerIsAlsoLookedForOnThePath(t *testing.T) {
	catalog, err := Ask(t.Context(), variant.LlamaCpp, func(_ context.Context, command ...string) ([]byte, error) {
		if command[0] != "llama-server" {
			return nil, errors.New("no such file")
		}
		return []byte("-m,    --model FNAME     a model\r\n--port PORT\r\n      a port\r\n--mlock     lock\r\n"), nil
	})
	if err != nil || catalog.Lookup("port").Min != 1 || catalog.Lookup("mlock").Max != 0 {
		t.Errorf("got %+v, %v", catalog, err)
	}
}

func TestTheCacheDropsWhatItCannotTrust(t *testing.T) {
	catalog, lastWeek := Answer{Catalog: builds[0].catalog()}, time.Now().Add(-7*24*time.Hour)
	for name, test := range map[string]struct {
		kept  any
		found bool
	}{
		"an old catalog":   {record{format, lastWeek, catalog}, true},
		"a recent failure": {record{format, time.Now(), Answer{Failure: "no Python"}}, true},
		"an old failure":   {record{format, lastWeek, Answer{Failure: "no Python"}}, false},
		"another format":   {record{format + 1, time.Now(), catalog}, false},
		"an empty catalog": {record{format, time.Now(), Answer{Catalog: &Catalog{}}}, false},
		"damage":           {"x", false},
	} {
		cache := Cache{t.TempDir()}
		data, err := json.Marshal(test.kept)
		err = errors.Join(err, cache.Save(variant.VLLM, "sha256:ab", Answer{}), os.WriteFile(cache.path(variant.VLLM, "sha256:ab"), data, 0o644))
		if _, found := cache.Load(variant.VLLM, "sha256:ab"); found != test.found || err != nil {
			t.Errorf("%s: found is %t, with %v", name, found, err)
		}
	}
}

func TestEveryEmbeddedFileIsAWholeCatalogInUse(t *testing.T) {
	if entries, _ := files.ReadDir("catalogs"); len(entries) != len(builds) {
		t.Errorf("%d files for %d builds", len(entries), len(builds))
	}
	for _, b := range builds {
		if catalog := b.catalog(); catalog.Format != format || catalog.validate() != nil {
			t.Errorf("%s is outdated; run make catalogs", catalog.Source)
		}
	}
}

// BenchmarkFirstCheck is what flag checking adds to a command.
func BenchmarkFirstCheck(b *testing.B) {
	v := variant.Variant{Args: variant.Args{"max-model-len": "32k", "kv-cache-dtype": "fp8", "speculative-config": map[string]any{"method": "mtp"}}}
	b.ReportAllocs()
	for b.Loop() {
		if problems := embedded(variant.VLLM, "0.29.0").catalog().Check(v); problems != nil {
			b.Fatal(problems)
		}
	}
}
