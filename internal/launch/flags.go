package launch

import (
	"errors"
	"slices"
	"strings"

	"club/internal/engine/flags"
)

// checkFlags holds the final flags to the embedded catalog, if the image has one.
func (*Planner) checkFlags(l *Launch) {
	if catalog := flags.For(l.Variant); catalog != nil {
		l.CheckFlags(catalog)
	}
}

// CheckFlags adds what a catalog finds in the final flags.
func (l *Launch) CheckFlags(catalog *flags.Catalog) {
	for _, problem := range l.flagProblems(catalog) {
		if problem.Certain {
			l.RefuseUnless(RuleFlags, problem)
		} else {
			l.Warn("%v", problem)
		}
	}
}

// ForgetFlagFindings withdraws what the embedded catalog found, for when the
// image itself has answered.
func (l *Launch) ForgetFlagFindings() {
	catalog := flags.For(l.Variant)
	if catalog == nil {
		return
	}
	for _, problem := range l.flagProblems(catalog) {
		l.Warnings = slices.DeleteFunc(l.Warnings, func(warning string) bool { return strings.HasPrefix(warning, problem.Error()) })
	}
	l.problems = slices.DeleteFunc(l.problems, func(err error) bool { return errors.As(err, new(flags.ArgError)) })
}

func (l *Launch) flagProblems(catalog *flags.Catalog) []flags.ArgError {
	v := l.Variant
	v.Args = l.Setup.Args
	return catalog.Check(v)
}
