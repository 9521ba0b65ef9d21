package launch

import (
	"fmt"
	"path/filepath"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/engine/flags"
	"club/internal/host"
)

// checkFlags holds the final flags to a catalog, if there is one.
func (l *Launch) checkFlags(catalog *flags.Catalog) {
	if catalog == nil {
		return
	}
	v := l.Variant
	v.Args = l.Setup.Args
	for _, problem := range catalog.Check(v, engines.Builds()) {
		if problem.Certain {
			l.RefuseUnless(RuleFlags, problem)
		} else {
			l.Warn("%v", problem)
		}
	}
}

// embeddedFlags returns the catalog that club has for the image, or nil.
func (l *Launch) embeddedFlags() *flags.Catalog { return l.Engine().Flags.For(l.Variant.Image) }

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
		case l.Request.Allows(Rule(rule.Name)):
		case rule.Note:
			l.Hints = append(l.Hints, fmt.Sprintf("%v; %s", rule.Err(), rule.Remedy))
		default:
			l.Warn("%v; %s", rule.Err(), rule.Remedy)
		}
	}
}
