package vllm

import (
	"slices"

	"club/internal/engine"
	"club/internal/engine/flags"
)

const (
	toolParser, autoToolChoice = "tool-call-parser", "enable-auto-tool-choice"
	reasoningParser            = "reasoning-parser"
)

// parserRule is an entry of models.yaml.
type parserRule struct {
	When           condition
	Parser, Reason string
	Related        []string
	Since          engine.Version
	With           []engine.Choice
}

// candidates are the rules for one flag that hold for a model, the likeliest first.
type candidates struct {
	flag  string
	rules []parserRule
}

// parserRules returns the rules that hold, and that one of the releases can follow.
func (m model) parserRules(able releases) (tools, reasoning candidates) {
	holding := func(flag string, rules []parserRule) candidates {
		return candidates{flag, slices.DeleteFunc(slices.Clone(rules), func(r parserRule) bool {
			return !r.When.holds(m) || !r.worksOn(able[len(able)-1], flag)
		})}
	}
	if m.offersTools() {
		tools = holding(toolParser, known().Tools)
	}
	return tools, holding(reasoningParser, known().Reasoning)
}

// offersTools reports whether a request's tools reach the model. With no template, vLLM writes the prompt.
func (m model) offersTools() bool { return m.template == "" || m.template.Reads("tools") }

func (r parserRule) worksOn(build flags.Build, flag string) bool {
	version, _ := versions.Of(":" + build.Version)
	has := r.Parser == "" || slices.Contains(build.Catalog().Lookup(flag).Choices, r.Parser)
	return has && !version.Before(r.Since)
}

// with drops the releases that are too old for the first choices.
func (r releases) with(all ...candidates) releases {
	for _, c := range all {
		for len(c.rules) > 0 && !c.rules[0].worksOn(r[0], c.flag) {
			r = r[1:]
		}
	}
	return r
}

func toolChoices(m model, c candidates, build flags.Build) []engine.Choice {
	switch {
	case !m.offersTools():
		return []engine.Choice{{Name: toolParser, Reason: "the chat template never shows tools to the model"}}
	case len(c.rules) == 0:
		return []engine.Choice{{Name: toolParser, Reason: "club knows no parser for the way this model calls tools"}}
	}
	return c.choices(build, "tools", engine.Choice{Name: autoToolChoice, Value: true})
}

func reasoningChoices(c candidates, build flags.Build) []engine.Choice {
	if len(c.rules) == 0 {
		return []engine.Choice{{
			Name: reasoningParser, Reason: "nothing shows that the model thinks first",
			ProvedBy: "completion", Sign: "<think>", Next: [][]string{{reasoningParser + "=deepseek_r1"}},
		}}
	}
	return c.choices(build, "reasoning")
}

// choices returns the first candidate and the flags that go with it. The others are its Next.
func (c candidates) choices(build flags.Build, check string, with ...engine.Choice) []engine.Choice {
	first := c.rules[0]
	if first.Parser == "" {
		return []engine.Choice{{Name: c.flag, Reason: first.Reason}}
	}
	choice := engine.Choice{Name: c.flag, Value: first.Parser, Reason: first.Reason, ProvedBy: check}
	named := []string{"", first.Parser}
	for _, rule := range c.rules {
		for _, parser := range append([]string{rule.Parser}, rule.Related...) {
			if !slices.Contains(named, parser) && rule.worksOn(build, c.flag) {
				named = append(named, parser)
				choice.Next = append(choice.Next, []string{c.flag + "=" + parser})
			}
		}
	}
	without := []string{c.flag + "=null"}
	for _, other := range with {
		without = append(without, other.Name+"=null")
	}
	choice.Next = append(choice.Next, without)
	return slices.Concat([]engine.Choice{choice}, with, first.With)
}
