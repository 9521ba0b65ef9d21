package launch

import (
	"fmt"
	"path/filepath"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/engine/flags"
	"club/internal/host"
	"club/internal/variant"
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

// UncheckedFlags returns a warning if only the variant's image can tell what flags it takes.
func UncheckedFlags(v variant.Variant) (warning string, unchecked bool) {
	source := engines.Of(v).Flags
	warning = "the flags are not checked against " + v.Image + ` yet; "club up" does that before it stops anything`
	return warning, source.For(v.Image) == nil && source.Read != nil
}

// embeddedFlags returns the catalog that club has for the image, or nil.
func (l *Launch) embeddedFlags() *flags.Catalog { return l.Engine().Flags.For(l.Variant.Image) }

// checkRules holds the final flags to the combinations known to go wrong.
func (l *Launch) checkRules() {
	c := engine.Case{Variant: l.Variant, Version: l.EngineVersion(), Cards: l.Placement.Cards}
	c.Variant.Args, c.Variant.Env = l.Setup.Args, l.Setup.Env
	c.ModelConfig = string(l.modelConfig())
	for _, rule := range l.Engine().Rules.Broken(c) {
		switch {
		case rule.Silent:
			l.RefuseUnless(Rule(rule.Name), rule.Err())
		case l.Request.Allows(Rule(rule.Name)):
		case rule.Note:
			l.Hints = append(l.Hints, fmt.Sprintf("%v; %s", rule.Err(), rule.Remedy))
		default:
			l.Flaws = append(l.Flaws, rule.Err().Error())
			l.Warn("%v; %s", rule.Err(), rule.Remedy)
		}
	}
}

// modelConfig returns the model's config.json, if it is on this machine. Without it, the name tells.
func (l *Launch) modelConfig() (config []byte) {
	if model := l.Weights[0]; model.Present {
		config, _ = host.ReadText(filepath.Join(model.Root, model.Rel, "config.json"))
	}
	return config
}
