package engine

import (
	"slices"
	"strings"

	"club/internal/engine/flags"
)

// Template is a chat template, in Jinja.
type Template string

const jinjaString = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`

var (
	// The first group is a tag's code. Comments and raw blocks have none.
	jinjaTag = flags.Pattern(`(?s)\{#.*?#\}|\{%[-+\s]*raw\b.*?endraw[-+\s]*%\}|` +
		`\{[{%]((?:` + jinjaString + `|[^"'])*?)[%}]\}`)
	// Attributes, filters and names that are assigned to come with their sign, so as to equal no variable.
	jinjaWord = flags.Pattern(`(?s)` + jinjaString + `|\bset\s+\w+|[.|]\s*\w+|\w+\s*=|\w+`)
)

// Reads reports whether the template's code reads a variable.
func (t Template) Reads(variable string) bool {
	return slices.ContainsFunc(jinjaTag().FindAllStringSubmatch(string(t), -1), func(tag []string) bool {
		code := strings.ReplaceAll(tag[1], "==", " is ")
		return slices.Contains(jinjaWord().FindAllString(code, -1), variable)
	})
}

// Has reports whether the template holds each of the texts.
func (t Template) Has(texts ...string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(string(t), text) })
}

// OpensThought reports whether the template can leave <think> open for the model's reply.
func (t Template) OpensThought() bool {
	text := string(t)
	reply := strings.LastIndex(text, "add_generation_prompt")
	return reply >= 0 && strings.Count(text[reply:], "<think>") > strings.Count(text[reply:], "</think>")
}

// Thinks reports whether the model is sure to be able to think. A bare <think> does not tell:
// many templates only cut it out of earlier replies.
func (t Template) Thinks() bool {
	switchable := t.Has("<think>") && t.Reads("enable_thinking")
	return switchable || t.OpensThought() ||
		t.Has("<|channel") || t.Has("[THINK]") || t.Has("<seed:think>") || t.Has("<mm:think>")
}
