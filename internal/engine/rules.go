package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"club/internal/remedy"
	"club/internal/topology"
	"club/internal/variant"
)

// Rules are the combinations of an engine's settings that go wrong.
type Rules struct {
	// List is made by ReadRules.
	List func() []Rule
	// Facts returns what the rules can ask about. One that is absent is "".
	Facts func(Case) map[string]string
}

// Case is a launch that is held to the rules.
type Case struct {
	// Variant has its final arguments and environment.
	Variant variant.Variant
	Version Version
	Cards   []topology.Card
	// ModelConfig is the model's config.json, where it is on this machine.
	ModelConfig string
}

// Rule is one such combination.
type Rule struct {
	Name string
	// Silent is whether the result is wrong output without an error.
	Silent bool
	// Note is whether it is the price of a sound choice, and so no cause for a warning.
	Note bool
	// When and Unless map facts to regular expressions, all of which must match.
	When, Unless       map[string]string
	Versions           Range
	OnlyIfVersionKnown bool `yaml:"only-if-version-known"`
	Problem, Remedy    string
	Sources            []string
	// Newest says what the newest release that was read does about it.
	Newest string
}

// ReadRules reads an embedded YAML list of rules, when they are first needed.
func ReadRules(file string) func() []Rule { return ReadYAML[[]Rule](file) }

// ReadYAML reads an embedded file when it is first needed.
func ReadYAML[T any](file string) func() T {
	return sync.OnceValue(func() (content T) {
		decoder := yaml.NewDecoder(strings.NewReader(file))
		decoder.KnownFields(true)
		if err := decoder.Decode(&content); err != nil {
			panic(fmt.Sprintf("the embedded %T: %v", content, err))
		}
		return content
	})
}

// All returns every rule.
func (r Rules) All() []Rule {
	if r.List == nil {
		return nil
	}
	return r.List()
}

// Broken returns the rules that hold for a launch.
func (r Rules) Broken(c Case) []Rule {
	if r.Facts == nil {
		return nil
	}
	facts := r.Facts(c)
	return slices.DeleteFunc(slices.Clone(r.All()), func(rule Rule) bool {
		return !rule.covers(c.Version) || !match(facts, rule.When) || rule.Unless != nil && match(facts, rule.Unless)
	})
}

func (r Rule) covers(version Version) bool {
	if !version.Known() {
		return !r.OnlyIfVersionKnown
	}
	return r.Versions.Holds(version)
}

// Err is the rule as a refusal.
func (r Rule) Err() error {
	return remedy.Attach(fmt.Errorf("%s (%s)", r.Problem, strings.Join(r.Sources, ", ")), "%s", r.Remedy)
}

func match(facts, patterns map[string]string) bool {
	for name, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(facts[name]) {
			return false
		}
	}
	return true
}
