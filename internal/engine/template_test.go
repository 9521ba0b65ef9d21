package engine

import (
	"math/rand/v2"
	"testing"
)

var (
	readingTools = []Template{
		`{% if tools %}`, `{{- tools | tojson -}}`, `{% for t in tools -%}`, `{% set all = tools %}`,
		`{% if tools == none %}`, `{{ show(tools=tools) }}`, `{{ "}}" ~ tools }}`, "{% if a\nand tools %}",
	}
	notReadingTools = []Template{
		`Use tools, it's "easy`, `{# {{ tools }} #}`, `{{ "tools" }}`, `{{ 'it\'s tools' }}`, `{{ m['tools'] }}`,
		`{{ m.tools }}`, `{{ builtin_tools }}`, `{% set tools = 1 %}`, `{{ show(tools=1) }}`, `{{ '%} {{ tools }}' }}`,
		`{% raw %}{{ tools }}{% endraw %}`,
	}
)

func TestOnlyCodeReadsAVariableWhateverSurroundsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 1))
	noise := func() (text Template) {
		for range random.IntN(6) {
			text += notReadingTools[random.IntN(len(notReadingTools))]
		}
		return text
	}
	for i := range 500 {
		if without := noise(); without.Reads("tools") {
			t.Fatalf("%s does not read tools", without)
		}
		if with := noise() + readingTools[i%len(readingTools)] + noise(); !with.Reads("tools") {
			t.Fatalf("%s reads tools", with)
		}
	}
}

func TestAThoughtThatIsOnlyCutOrClosedIsNoThinking(t *testing.T) {
	for template, want := range map[Template]bool{
		`{% if add_generation_prompt %}<think>{% endif %}`:                     true,
		`{% if not enable_thinking %}<think></think>{% endif %}`:               true,
		`{% if add_generation_prompt %}<think></think>{% endif %}`:             false,
		`{{ m.split('<think>')[0] }}{% if add_generation_prompt %}{% endif %}`: false,
	} {
		if template.Thinks() != want {
			t.Errorf("%s: want %t", template, want)
		}
	}
}
