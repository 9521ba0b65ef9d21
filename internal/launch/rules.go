package launch

import (
	"path/filepath"

	"club/internal/engine"
	"club/internal/host"
)

// checkRules holds the final flags to the combinations known to go wrong.
func (l *Launch) checkRules() {
	c := engine.Case{Variant: l.Variant, Version: l.EngineVersion(), Cards: l.Placement.Cards}
	c.Variant.Args, c.Variant.Env = l.Setup.Args, l.Setup.Env
	if model := l.Weights[0]; model.Present {
		config, _ := host.ReadText(filepath.Join(model.Root, model.Rel, "config.json")) // without it, the name tells
		c.ModelConfig = string(config)
	}
	for _, rule := range l.Engine().Rules.Broken(c) {
		switch {
		case rule.Silent:
			l.RefuseUnless(Rule(rule.Name), rule.Err())
		case !l.Request.Allows(Rule(rule.Name)):
			l.Warn("%v; %s", rule.Err(), rule.Remedy)
		}
	}
}
