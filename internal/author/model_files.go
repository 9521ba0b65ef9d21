package author

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/remedy"
	"club/internal/weights"
)

// found is the copy of a model that is to be served, and the engine that loads it.
type found struct {
	model  weights.Model
	engine *engine.Engine
	// quantization is set where a GGUF was chosen from those on offer.
	quantization engine.Reasoned[weights.Quantization]
	offered      []weights.Quantization
}

func findModel(ctx context.Context, store weights.Store, order Order) (found, error) {
	named, err := engines.Find(order.Engine)
	if err != nil {
		return found{}, remedy.Attach(err, "give --engine one of %s", engineNames())
	}
	contents, err := store.Contents(ctx, order.Model.Source)
	if err != nil {
		return found{}, err
	}
	f := found{offered: contents.Quantizations()}
	isFile, isFolder := contents.Source.File != "", contents.HasConfig() && (contents.HasWeights() || len(f.offered) == 0)
	gguf := isFile || order.Model.Quantization != "" || len(f.offered) > 0 && (!isFolder || named.Models.GGUF)
	f.engine = engineFor(gguf)
	switch {
	case !gguf && !isFolder:
		return f, remedy.Attach(fmt.Errorf("%s has neither a config.json nor a GGUF file", contents.Source),
			"name the model itself, not an adapter for it or a folder of several")
	case order.Engine != "" && named.Models.GGUF != gguf:
		return f, wrongEngine(named, f.engine, contents.Source)
	case gguf && !isFile:
		f.quantization, err = chooseQuantization(contents, order.Model.Quantization)
		contents.Source.File = f.quantization.Value.File
	}
	if err == nil {
		f.model, err = contents.Model(ctx)
	}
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

// usualQuantizations keep most of a model's quality at a modest size. The first is also the
// default of llama.cpp and of Ollama.
var usualQuantizations = []string{
	"Q4_K_M", "Q4_K_XL", "Q4_K_S", "IQ4_XS", "MXFP4", "MXFP4_MOE", "Q4_0", "Q5_K_M", "Q6_K", "Q8_0", "BF16", "F16",
}

func chooseQuantization(contents weights.Contents, wanted string) (engine.Reasoned[weights.Quantization], error) {
	type chosen = engine.Reasoned[weights.Quantization]
	if wanted != "" {
		q, err := contents.Quantization(wanted)
		return chosen{Value: q, Reason: "you asked for " + q.Label}, err
	}
	all := contents.Quantizations()
	if len(all) == 1 {
		return chosen{Value: all[0], Reason: "it is the only one"}, nil
	}
	for _, label := range usualQuantizations {
		if q, err := contents.Quantization(label); err == nil {
			const reason = "%s is the usual choice of the %d there; for another, add one such as :%s to the model's name"
			other := all[len(all)-1]
			if other == q {
				other = all[0]
			}
			return chosen{Value: q, Reason: fmt.Sprintf(reason, q.Label, len(all), other.Label)}, nil
		}
	}
	_, err := contents.Quantization("")
	return chosen{}, remedy.Attach(errors.New(contents.Source.String()+" has several GGUF files, and no usual one"),
		"%s", remedy.Of(err))
}
