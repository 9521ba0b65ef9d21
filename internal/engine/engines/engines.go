// Package engines is the registry of engines. A new one is a folder beside this
// one, and a line in All.
package engines

import (
	"club/internal/engine"
	"club/internal/engine/llamacpp"
	"club/internal/engine/vllm"
	"club/internal/variant"
)

// All lists the engines. The first runs a variant that names none.
var All = []*engine.Engine{
	vllm.Engine,
	llamacpp.Engine,
}

// Of returns the engine that runs a variant.
func Of(v variant.Variant) *engine.Engine {
	for _, e := range All {
		if e.Name == v.Engine {
			return e
		}
	}
	return All[0]
}
