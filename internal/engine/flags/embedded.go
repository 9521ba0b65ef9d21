package flags

import (
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/distribution/reference"

	"club/internal/variant"
)

//go:embed catalogs/*.json
var files embed.FS

// build is an engine whose catalog is embedded. "make catalogs" writes the files.
type build struct {
	engine, version string
	catalog         func() *Catalog
}

// builds has each engine's oldest first.
var builds = []build{
	embedded(variant.VLLM, "0.25.1"),
	embedded(variant.VLLM, "0.27.1"),
	embedded(variant.VLLM, "0.29.0"),
	embedded(variant.LlamaCpp, "b9222"),
}

var (
	titles       = map[string]string{variant.VLLM: "vLLM", variant.LlamaCpp: "llama.cpp"}
	repositories = map[string][]string{
		variant.VLLM:     {"vllm/vllm-openai", "vllm/vllm-openai-cpu"},
		variant.LlamaCpp: {"ghcr.io/ggml-org/llama.cpp"},
	}
)

func embedded(engine, version string) build {
	return build{engine, version, sync.OnceValue(func() *Catalog {
		catalog := &Catalog{Source: titles[engine] + " " + version}
		data, err := files.ReadFile("catalogs/" + engine + "-" + version + ".json")
		if err == nil {
			err = json.Unmarshal(data, catalog)
		}
		if err != nil {
			panic(fmt.Sprintf("the embedded flags of %s: %v", catalog.Source, err))
		}
		return catalog
	})}
}

// For returns the embedded catalog for a variant's image, or nil if only the
// image can tell. The catalog is shared, and must not be changed.
func For(v variant.Variant) *Catalog {
	tag, official := officialTag(v)
	if !official {
		return nil
	}
	for _, b := range builds {
		if b.engine == v.Engine && (tag == "v"+b.version || strings.HasSuffix(tag, "-"+b.version)) {
			return b.catalog()
		}
	}
	// llama.cpp has several builds a day, and few of them are packaged.
	if v.Engine == variant.LlamaCpp {
		return newest(v.Engine)
	}
	return nil
}

// Closest returns a catalog to make suggestions from, whatever the image.
func Closest(v variant.Variant) *Catalog {
	if catalog := For(v); catalog != nil {
		return catalog
	}
	return newest(v.Engine)
}

func newest(engine string) *Catalog {
	for _, b := range slices.Backward(builds) {
		if b.engine == engine {
			catalog := *b.catalog()
			catalog.Approximate = true
			return &catalog
		}
	}
	return newest(variant.VLLM)
}

func officialTag(v variant.Variant) (tag string, official bool) {
	named, _ := reference.ParseNormalizedNamed(v.Image)
	tagged, ok := named.(reference.NamedTagged)
	if !ok {
		return "", false
	}
	return tagged.Tag(), slices.Contains(repositories[v.Engine], reference.FamiliarName(tagged))
}

// buildsWith names the embedded builds, of either engine, that have a flag.
func buildsWith(name string) []string {
	var sources []string
	for _, b := range builds {
		if flag := b.catalog().Lookup(name); flag != nil && flag.Removed == "" {
			sources = append(sources, b.catalog().Source)
		}
	}
	return sources
}
