package diagnose

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"go.yaml.in/yaml/v3"

	"club/internal/engine"
	"club/internal/engine/engines"
)

//go:embed signatures.yaml
var signaturesFile string

var builtIn = sync.OnceValues(func() (*catalog, error) {
	ofEngines := engines.Gather(func(e *engine.Engine) []string { return []string{e.Log.Signatures} })
	return parseCatalog(append([]string{signaturesFile}, ofEngines...)...)
})

// precedence decides between causes that match the same line: the first wins, and
// one that is not listed wins over these. Within a cause, the files' order decides.
var precedence = []string{
	"kv-too-small", "no-kv-memory", "vram-in-use", "cuda-oom", "host-oom", "shm-too-small", "all-reduce-allocator",
	"nccl-hang", "no-nvidia-runtime", "cdi-unresolvable", "cdi-stale", "driver-mismatch", "driver-too-old",
	"no-kernel-image", "gpu-lost", "wsl-not-ready", "lxc-cgroups", "port-taken", "name-taken", "gated-model",
	"weights-missing", "weights-corrupt", "model-load-failed", "unknown-flag", "bad-flag-value", "context-too-long",
	"kv-type-unsupported", "block-too-large", "too-many-streams", "no-pinned-memory", "cuda-fault", "ninja-missing",
}

// commonMarks are those that any engine may print.
var commonMarks = map[string]engine.Meaning{
	"NCCL INFO":                         engine.Waiting,
	"NCCL version":                      engine.Waiting,
	"No plugin found":                   engine.Waiting,
	`HTTP/1.1" 200`:                     engine.Advancing | engine.Loaded | engine.Answering,
	"Traceback (most recent call last)": engine.Traceback,
	"Fatal Python error":                engine.Fatal,
	"Segmentation fault":                engine.Fatal,
	"terminate called after throwing":   engine.Fatal,
	`"prompt":`:                         engine.Quoting,
	`"content":`:                        engine.Quoting,
	"'content':":                        engine.Quoting,
}

// A mark is a plain text that says how far an engine has come.
type mark struct {
	meaning engine.Meaning
	// engine is nil for a common mark.
	engine *engine.Engine
}

// A signature is one way in which a cause shows itself.
type signature struct {
	Cause    string
	Patterns []pattern
	// Details may match the line or the few after it, and only add groups.
	Details []pattern
	// Omit is a part of the line that would mislead.
	Omit pattern
	// Kernel is whether the kernel's log is searched for it too.
	Kernel bool
	// Vague is whether it yields to a cause in the kernel's log or the container's state.
	Vague           bool
	Summary, Remedy phrase
}

type catalog struct {
	signatures []*signature
	// The index holds the literals of triggers, then those of marks.
	index    *literalIndex
	triggers []trigger
	marks    []mark
}

// A trigger is one pattern of a signature.
type trigger struct {
	pattern
	signature *signature
}

func parseCatalog(files ...string) (*catalog, error) {
	var c catalog
	for _, file := range files {
		if err := c.add(file); err != nil {
			return nil, fmt.Errorf("signatures.yaml: %w", err)
		}
	}
	slices.SortStableFunc(c.signatures, func(a, b *signature) int {
		return slices.Index(precedence, a.Cause) - slices.Index(precedence, b.Cause)
	})
	return &c, c.makeIndex()
}

// add reads a file. An entry with only patterns adds them to an earlier one of its cause.
func (c *catalog) add(file string) error {
	var entries []*signature
	decoder := yaml.NewDecoder(strings.NewReader(file))
	decoder.KnownFields(true)
	if err := decoder.Decode(&entries); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	for i, s := range entries {
		earlier := c.named(s.Cause)
		switch {
		case earlier != nil && s.Summary.Template == nil && s.Remedy.Template == nil:
			earlier.Patterns = append(earlier.Patterns, s.Patterns...)
		case s.Cause == "" || s.Summary.Template == nil || s.Remedy.Template == nil:
			return fmt.Errorf("signature %d needs a cause, a summary and a remedy", i+1)
		default:
			c.signatures = append(c.signatures, s)
		}
	}
	return nil
}

func (c *catalog) makeIndex() error {
	var literals []string
	for _, s := range c.signatures {
		for _, p := range s.Patterns {
			literal := longestLiteral(p.Regexp)
			if len(literal) < minLiteral {
				return fmt.Errorf("signatures.yaml: %s: %q needs %d plain characters in a row, outside any group",
					s.Cause, p, minLiteral)
			}
			c.triggers, literals = append(c.triggers, trigger{p, s}), append(literals, literal)
		}
	}
	addMarks := func(marks map[string]engine.Meaning, of *engine.Engine) {
		for text, meaning := range marks {
			c.marks, literals = append(c.marks, mark{meaning, of}), append(literals, text)
		}
	}
	addMarks(commonMarks, nil)
	for _, e := range engines.All {
		addMarks(e.Log.Marks, e)
	}
	c.index = newLiteralIndex(literals)
	return nil
}

// named returns the first signature of a cause, or nil.
func (c *catalog) named(cause string) *signature {
	for _, s := range c.signatures {
		if s.Cause == cause {
			return s
		}
	}
	return nil
}

// A pattern is a regular expression that ignores case.
type pattern struct{ *regexp.Regexp }

func (p *pattern) UnmarshalYAML(node *yaml.Node) (err error) {
	if node.Kind != yaml.ScalarNode {
		return atLine(node, errors.New(`put a pattern that holds ": " in quotes`))
	}
	p.Regexp, err = regexp.Compile("(?i)" + node.Value)
	return atLine(node, err)
}

// capture adds to found the named groups that it still lacks.
func (p pattern) capture(text string, found map[string]string) {
	for i, group := range p.FindStringSubmatch(text) {
		if name := p.SubexpNames()[i]; name != "" && found[name] == "" {
			found[name] = excerpt(group, 0)
		}
	}
}

// A phrase is a template that is filled in from an advisor.
type phrase struct{ *template.Template }

func (p *phrase) UnmarshalYAML(node *yaml.Node) error { return atLine(node, p.parse(node.Value)) }

func (p *phrase) parse(text string) (err error) {
	p.Template, err = template.New("phrase").Option("missingkey=zero").Parse(text)
	return err
}

func (p phrase) fill(a advisor) (string, error) {
	var text strings.Builder
	err := p.Execute(&text, a)
	return text.String(), err
}

func atLine(node *yaml.Node, err error) error {
	if err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	return nil
}
