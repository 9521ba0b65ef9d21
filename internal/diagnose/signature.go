package diagnose

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"go.yaml.in/yaml/v3"
)

//go:embed signatures.yaml
var signaturesFile string

var builtIn = sync.OnceValues(func() (*catalog, error) { return parseCatalog(signaturesFile) })

// A signature is one way in which a cause shows itself.
type signature struct {
	Cause    string
	Patterns []pattern
	// Details may match the line or the few after it, and only add groups.
	Details []pattern
	// Omit is a part of the line that would mislead.
	Omit pattern
	// Kernel is whether the kernel's log is searched for it too.
	Kernel          bool
	Summary, Remedy phrase
}

type catalog struct {
	signatures []*signature
	// The index holds the literals of clues, then those of marks.
	index *literalIndex
	clues []clue
}

type clue struct {
	pattern
	signature *signature
}

func parseCatalog(file string) (*catalog, error) {
	var c catalog
	decoder := yaml.NewDecoder(strings.NewReader(file))
	decoder.KnownFields(true)
	if err := decoder.Decode(&c.signatures); err != nil {
		return nil, fmt.Errorf("signatures.yaml: %w", err)
	}
	var literals []string
	for i, s := range c.signatures {
		if s.Cause == "" || s.Summary.Template == nil || s.Remedy.Template == nil {
			return nil, fmt.Errorf("signatures.yaml: signature %d needs a cause, a summary and a remedy", i+1)
		}
		for _, p := range s.Patterns {
			literal := longestLiteral(p.Regexp)
			if len(literal) < minLiteral {
				return nil, fmt.Errorf("signatures.yaml: %s: %q needs %d plain characters in a row, outside any group", s.Cause, p, minLiteral)
			}
			c.clues, literals = append(c.clues, clue{p, s}), append(literals, literal)
		}
	}
	for _, m := range marks {
		literals = append(literals, m.text)
	}
	c.index = newLiteralIndex(literals)
	return &c, nil
}

// named returns the first signature of a cause that is told without a pattern.
func (c *catalog) named(cause string) *signature {
	return c.signatures[slices.IndexFunc(c.signatures, func(s *signature) bool { return s.Cause == cause })]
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

func (p *phrase) UnmarshalYAML(node *yaml.Node) (err error) {
	p.Template, err = template.New("phrase").Option("missingkey=zero").Parse(node.Value)
	return atLine(node, err)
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
