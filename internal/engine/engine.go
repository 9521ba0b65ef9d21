// Package engine says what an inference engine must tell club about itself. Each
// engine has a folder below this one, and the package engines lists them.
package engine

import (
	"club/internal/engine/flags"
	"club/internal/topology"
	"club/internal/variant"
)

// Engine is one inference server. It must have a Name, a Title, a Port, a
// KeyVariable, a Program, ModelWords and ReadTraits. Anywhere else, the zero value
// means "not supported".
type Engine struct {
	// Name is what a variant calls it, and Title what messages do.
	Name, Title string
	// Port is where it listens inside its container.
	Port int
	// KeyVariable is the environment variable it reads its API key from.
	KeyVariable string
	// Settings are the names in the environment or .env that change its variants.
	Settings []variant.Setting

	CommandLine
	Flags    flags.Source
	Versions Versions
	// ReadTraits says what a variant's flags promise.
	ReadTraits func(*ArgReader) Traits
	// Rules are the combinations of its settings that go wrong.
	Rules Rules
	// Models is how it sets up a model that has no variant yet.
	Models Models

	// Place adds to a setup what the variant's cards decide.
	Place func(*Setup, variant.Variant, topology.Placement) error
	Link  *Link
	Nodes *Nodes
	// Caches returns its own folders that are worth keeping between boots.
	Caches func(variant.Variant) []Cache
	// SharedMemory is whether its processes talk through /dev/shm.
	SharedMemory bool
	// Patchable is whether it is written in Python, which patches edit.
	Patchable  bool
	Allocation Allocation
	Parking    Parking
	Tuning     Tuning

	Boot
	Log Log
	// Metrics names what it counts, and its own routes.
	Metrics Metrics
	Import  Import
}

// Allocation is how an engine shares out a card, which the package fit reckons with.
type Allocation int

const (
	// Paged takes a share of each card, and cuts what the weights leave into a pool of blocks.
	Paged Allocation = iota + 1
	// Reserved loads a GGUF file layer by layer, and reserves a cache of the size that it is told.
	Reserved
)
