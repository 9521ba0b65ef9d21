// Package rules knows the combinations of vLLM's settings that go wrong.
package rules

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"club/internal/engine"
	"club/internal/remedy"
)

//go:embed rules.yaml
var rulesFile string

// Rule is one such combination.
type Rule struct {
	Name string
	// Silent is whether the result is wrong output without an error.
	Silent bool
	// When and Unless map facts to regular expressions, all of which must match.
	When, Unless       map[string]string
	Versions           engine.Range
	OnlyIfVersionKnown bool `yaml:"only-if-version-known"`
	Problem, Remedy    string
	Sources            []string
	// Newest says what the newest release that was read does about it.
	Newest string
}

// All returns every rule.
var All = sync.OnceValue(func() (all []Rule) {
	decoder := yaml.NewDecoder(strings.NewReader(rulesFile))
	decoder.KnownFields(true)
	if err := decoder.Decode(&all); err != nil {
		panic(fmt.Sprintf("rules.yaml: %v", err))
	}
	return all
})

// Broken returns the rules that hold for a launch.
func Broken(c Case) []Rule {
	facts := c.facts()
	return slices.DeleteFunc(slices.Clone(All()), func(r Rule) bool {
		return !r.covers(c.Version) || !facts.match(r.When) || r.Unless != nil && facts.match(r.Unless)
	})
}

func (r Rule) covers(version engine.Version) bool {
	if !version.Known() {
		return !r.OnlyIfVersionKnown
	}
	return r.Versions.Holds(version)
}

// Err is the rule as a refusal.
func (r Rule) Err() error {
	return remedy.Attach(fmt.Errorf("%s (%s)", r.Problem, strings.Join(r.Sources, ", ")), "%s", r.Remedy)
}

func (f facts) match(patterns map[string]string) bool {
	for name, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(f[name]) {
			return false
		}
	}
	return true
}
