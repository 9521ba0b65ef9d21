package engine

// Log is what the package diagnose needs to know of an engine's log.
type Log struct {
	// Signatures is a YAML file of its failures, as docs/troubleshooting.md explains.
	Signatures string
	// Marks are plain texts of at least eight bytes.
	Marks map[string]Meaning
	// Prefixes are regular expressions for what it prints ahead of a message.
	Prefixes []string
	// LessRAM says how to run it in less memory. It is a template, like a remedy.
	LessRAM string
}

// Meaning is what a line says about the engine's life, short of a cause.
type Meaning uint16

// A line may have several meanings.
const (
	Connecting Meaning = 1 << iota // the cards
	Waiting                        // printed while nothing moves
	Advancing
	Loading
	Shard
	Loaded
	Ready
	Answering
	Traceback
	Fatal       // the engine is going down, for a reason given elsewhere
	Quoting     // what follows is a user's or the model's text
	Identifying // no other engine prints it
)

// Has reports whether m includes another meaning.
func (m Meaning) Has(other Meaning) bool { return m&other != 0 }
