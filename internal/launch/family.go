package launch

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"club/internal/weights"
)

// checkFamily warns of flags that a variant has kept from a parent with another kind of model.
func (p *Planner) checkFamily(l *Launch) {
	v, own := l.Variant, l.families()
	var kept []string
	var former string
	for _, flag := range l.Engine().FamilyFlags {
		// An n-gram drafter suits any model.
		if v.Args[flag] == nil || strings.Contains(v.Args.Text(flag), "ngram") {
			continue
		}
		model := p.Registry.WrittenFor(cmp.Or(l.Request.Variant, v.Name), v, "args."+flag)
		if model != v.Model && unrelated(own, familiesIn(model)) {
			kept, former = append(kept, flag), model
		}
	}
	if kept != nil {
		l.Warn("%v", v.Errorf("model", "%s is of another family than %s, but keeps its %s, which can spoil replies "+
			"without an error; let club choose with: club up %[4]s (or: club new NAME --model %[4]s)",
			v.Model, former, strings.Join(kept, ", "), shellescape.Quote(v.Model)))
	}
}

// A family is a line of models, and its generation if that is known: gemma 4.
type family struct{ name, generation string }

// The digit of a generation is not the start of a size, as in gemma-7b or qwen-27b.
var familyName = regexp.MustCompile(`(qwen|gemma|llama|smollm|[a-z]*[sx]tral|gpt[-_]oss|glm|\bphi|deepseek|nemotron|` +
	`granite|seed[-_]oss|minimax|olmo|lfm|kimi|cohere|command|exaone|ernie|hunyuan|falcon|internlm|apertus)` +
	`(?:[-_]?(\d)([._][5-9])?(?:[^\db]|$))?`)

// familiesIn reads a model's name or model_type. A fine-tune's name may give several, or none.
func familiesIn(model string) (found []family) {
	for _, match := range familyName.FindAllStringSubmatch(strings.ToLower(path.Base(model)), -1) {
		f := family{strings.ReplaceAll(match[1], "-", "_"), match[2]}
		switch {
		case f.name == "smollm": // its config says llama
			found = append(found, family{name: "llama"})
		case f == family{"qwen", "3"} && match[3] != "": // from 3.5 on, calls have another syntax
			f.generation = "3.5"
		case f.name == "command":
			f = family{name: "cohere"}
		case strings.HasSuffix(f.name, "tral"): // Devstral and the like
			f = family{name: "mistral"}
		}
		found = append(found, f)
	}
	return found
}

// families goes by the model's config.json, or else by its name.
func (l *Launch) families() []family {
	var config struct {
		Type string `json:"model_type"`
	}
	_ = json.Unmarshal(weights.StrictJSON(l.modelConfig()), &config) // the engine reports a broken one
	found := familiesIn(cmp.Or(config.Type, l.Variant.Model))
	if found == nil && config.Type != "" {
		return []family{{name: config.Type}}
	}
	return found
}

// unrelated is false where either side is unknown.
func unrelated(some, others []family) bool {
	return some != nil && others != nil && !slices.ContainsFunc(some, func(a family) bool {
		return slices.ContainsFunc(others, func(b family) bool {
			return a.name == b.name && (a.generation == b.generation || a.generation == "" || b.generation == "")
		})
	})
}
