// Package engine says what an inference engine must tell club about itself. Each
// engine has a folder below this one, and the package engines lists them.
package engine

import (
	"maps"
	"slices"
	"strings"

	"club/internal/topology"
	"club/internal/variant"
)

// Engine is one inference server.
type Engine struct {
	// Name is what a variant calls it.
	Name string
	// Program starts it where it is installed on the host.
	Program []string
	// Port is where it listens inside its container.
	Port int
	// KeyVariable is the environment variable it reads its API key from.
	KeyVariable string
	// Caches are the folders worth keeping between boots, by a short name.
	Caches map[string]string
	// SharedMemory is whether its processes talk through /dev/shm.
	SharedMemory bool

	// ListsOneName is whether it lists only the first served name, while
	// answering to any.
	ListsOneName bool
	// ModelWords returns the words that name the model, ahead of all other flags.
	ModelWords func(modelPath string, servedNames []string) []string
	// Place adds to a setup what the variant's cards decide.
	Place func(*Setup, variant.Variant, topology.Placement) error
	// ReadTraits says what a variant's flags promise.
	ReadTraits func(*ArgReader) Traits
	// ModelFlags are the flags whose value is the path of a model or template.
	ModelFlags []string

	// Metrics names what it counts, and its own routes.
	Metrics Metrics

	// Phases are the stretches of its boot.
	Phases []Phase
	// Pool reads the KV pool in tokens from a line of a boot's log, and reports
	// whether later lines need no look. It is nil if the log does not tell.
	Pool func(line string) (tokens int, done bool)
	// ContradictsLink reports whether a line of a boot's log says that the cards
	// talk otherwise than planned. It is nil if the link decides no setting.
	ContradictsLink func(line string, customAllReduce bool) bool
}

// Setup is a variant's flags and environment once its cards are chosen.
type Setup struct {
	Args variant.Args
	Env  map[string]string
	// Reasons explains each flag and variable that club decided, by its name.
	Reasons  map[string]string
	Warnings []string
	// CustomAllReduce is whether vLLM's own all-reduce kernel is to run.
	CustomAllReduce bool
}

// Configure adds to a variant what its placement decides.
func (e *Engine) Configure(v variant.Variant, placement topology.Placement) (Setup, error) {
	setup := Setup{Args: variant.Args{}, Env: map[string]string{}, Reasons: map[string]string{}}
	maps.Copy(setup.Args, v.Args)
	maps.Copy(setup.Env, v.Env)
	if key, ok := setup.Env[variant.APIKey]; ok && setup.Env[e.KeyVariable] == "" {
		delete(setup.Env, variant.APIKey)
		setup.Env[e.KeyVariable] = key
	}
	err := e.Place(&setup, v, placement)
	return setup, err
}

// Command returns the words that follow the image's entrypoint.
func (e *Engine) Command(modelPath string, servedNames []string, args variant.Args) []string {
	words := e.ModelWords(modelPath, e.ListedNames(servedNames))
	for _, name := range slices.Sorted(maps.Keys(args)) {
		words = append(words, flagWords(name, args[name])...)
	}
	return words
}

// ListedNames returns those of a variant's names that the server will list.
func (e *Engine) ListedNames(servedNames []string) []string {
	if e.ListsOneName && len(servedNames) > 1 {
		return servedNames[:1]
	}
	return servedNames
}

func flagWords(name string, value any) []string {
	switch value := value.(type) {
	case bool:
		if value {
			return []string{"--" + name}
		}
		return []string{"--no-" + name}
	case []any:
		words := []string{"--" + name}
		for _, item := range value {
			words = append(words, variant.Text(item))
		}
		return words
	}
	return []string{"--" + name, variant.Text(value)}
}

// ModelPaths returns the further models and templates that args name, by flag.
func (e *Engine) ModelPaths(args variant.Args) map[string]string {
	paths := map[string]string{}
	for _, name := range e.ModelFlags {
		if path := args.Text(name); path != "" {
			paths[name] = path
		}
	}
	if draft := DraftModel(args); draft != "" {
		paths[speculativeConfig] = draft
	}
	return paths
}

const speculativeConfig = "speculative-config"

// DraftModel returns the model that vLLM's speculative config names, or "".
func DraftModel(args variant.Args) string {
	model, _ := args.Object(speculativeConfig)["model"].(string)
	if !strings.Contains(model, "/") {
		return "" // a method, such as ngram
	}
	return model
}

// DraftRevision returns the revision that the speculative config pins, or "".
func DraftRevision(args variant.Args) string {
	revision, _ := args.Object(speculativeConfig)["revision"].(string)
	return revision
}
