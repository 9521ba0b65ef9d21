package launch

import (
	"club/internal/engine/engines"
	"club/internal/engine/flags"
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
