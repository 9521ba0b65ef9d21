package author

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/remedy"
	"club/internal/variant"
	"club/internal/weights"
)

// found is the copy of a model that is to be served, and the engine that loads it.
type found struct {
	model  weights.Model
	engine *engine.Engine
	// quantization is set where a GGUF was chosen from those offered.
	quantization weights.Quantization
	offered      []weights.Quantization
}

func findModel(ctx context.Context, store weights.Store, order Order) (found, error) {
	named, err := engines.Find(order.Engine)
	if err != nil {
		return found{}, remedy.Attach(err, "give --engine one of %s", strings.Join(variant.EngineNames(), ", "))
	}
	contents, err := store.Contents(ctx, order.Model.Source)
	if err != nil {
		return found{}, err
	}
	f := found{offered: contents.Quantizations()}
	isFile := contents.Source.File != ""
	isFolder := contents.HasConfig() && (contents.HasWeights() || len(f.offered) == 0)
	gguf := isFile || order.Model.Quantization != "" || len(f.offered) > 0 && (!isFolder || named.Models.GGUF)
	f.engine = engineFor(gguf)
	switch {
	case !gguf && !isFolder:
		return f, remedy.Attach(fmt.Errorf("%s has neither a config.json nor a GGUF file of a model", contents.Source),
			"name the model itself, not an adapter or an image encoder for it, or a folder of several")
	case order.Engine != "" && named.Models.GGUF != gguf:
		return f, wrongEngine(named, f.engine, contents.Source)
	case isFile || !gguf:
	case order.Model.Quantization != "":
		f.quantization, err = contents.Quantization(order.Model.Quantization)
	default:
		f.quantization, err = contents.UsualQuantization()
	}
	if err != nil {
		return f, err
	}
	contents.Source.File = cmp.Or(f.quantization.File, contents.Source.File)
	f.model, err = contents.Model(ctx)
	return f, err
}

func engineFor(gguf bool) *engine.Engine {
	loads := func(e *engine.Engine) bool { return e.Models.Advise != nil && e.Models.GGUF == gguf }
	return engines.All[slices.IndexFunc(engines.All, loads)]
}

func wrongEngine(named, right *engine.Engine, source weights.Source) error {
	if named.Models.GGUF {
		return remedy.Attach(fmt.Errorf("%s loads only GGUF files, and %s has none", named.Title, source),
			"leave out --engine to use %s, or look for a repository named like %s-GGUF", right.Title, source.Name())
	}
	return remedy.Attach(fmt.Errorf("%s does not load GGUF files", named.Title),
		"leave out --engine to use %s, or name the model's safetensors", right.Title)
}
