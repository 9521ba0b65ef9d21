package engine

import (
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/weights"
)

// Models is how an engine sets up a model that has no variant yet. Its functions are pure.
type Models struct {
	// GGUF is whether it loads such files, and not folders with a config.json.
	GGUF bool
	// Advise decides all that does not depend on memory. Its error says why the model will not
	// run there, and what would.
	Advise func(Brief) (Advice, error)
	// Size returns the flags that give a server a size.
	Size func(Size) SizeFlags
}

// Brief is a model, and where it is to run.
type Brief struct {
	Model weights.Model
	// Cards is empty for the CPU.
	Cards []topology.Card
	// Image and Args are what the user has chosen, if anything. They are laid over the advice afterwards.
	Image string
	Args  variant.Args
}

// Advice is an engine's set-up of one model.
type Advice struct {
	Task  Reasoned[variant.Task]
	Image Reasoned[string]
	// Flags and Env are in the order in which to show them.
	Flags, Env []Choice
	// Context is the longest that the model was made for. If it is 0, the engine is left to find it.
	Context int
	// KVTypes are those that work for this model on these cards, the most exact first.
	KVTypes []string
}

// Reasoned is a value, with why it was chosen in words that can follow it after a colon.
type Reasoned[T any] struct {
	Value  T
	Reason string
}

// Choice is one flag or variable.
type Choice struct {
	Name string
	// Value is as in variant.Args. It is nil for one that is left out, where that deserves a reason.
	Value any
	// Reason is "" for one that only goes with the choice before it.
	Reason string
	// ProvedBy names the check of the gate that shows a guess to be wrong, by failing with Sign in its words.
	ProvedBy, Sign string
	// Next holds what to try then, in order, each as the values of --set.
	Next [][]string
}

// Size is how much a server is to hold.
type Size struct {
	// Context is that of one request, or 0 to leave it to the engine. The streams share one pool.
	Context, Streams int
	KVType           string
	// Share is the part of each card to take, or 0 for the engine's habit.
	Share float64
	// Pool is the KV cache to keep in host memory, for a server without cards.
	Pool topology.Bytes
}

// SizeFlags are the flags for each part of a Size. One that needs none is empty.
type SizeFlags struct{ Context, Streams, KVType, Memory variant.Args }
