package launch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"club/internal/engine/engines"
	"club/internal/remedy"
)

// Rule names a refusal that --allow can waive.
type Rule string

// The refusals that the user can overrule.
const (
	RuleVRAM           Rule = "vram-in-use"
	RuleDisk           Rule = "disk-full"
	RuleDriverTooOld   Rule = "driver-too-old"
	RuleDriverMismatch Rule = "driver-mismatch"
	RuleGPURuntime     Rule = "no-nvidia-runtime"
	RuleMinMemory      Rule = "min-memory"
	RuleFit            Rule = "fit"
	RuleFlags          Rule = "flags"
	RulePatchVersion   Rule = "patch-version"
	RuleNoWayBack      Rule = "no-way-back"
	RuleNoAPIKey       Rule = "no-api-key"
)

// Rules lists every name that --allow takes.
func Rules() []string {
	var names []string
	for _, rule := range []Rule{
		RuleVRAM, RuleDisk, RuleDriverTooOld, RuleDriverMismatch, RuleGPURuntime, RuleMinMemory,
		RuleFit, RuleFlags, RulePatchVersion, RuleNoWayBack, RuleNoAPIKey,
	} {
		names = append(names, string(rule))
	}
	for _, e := range engines.All {
		for _, rule := range e.Rules.All() {
			names = append(names, rule.Name)
		}
	}
	return names
}

// Allows reports whether the request waives a rule.
func (r Request) Allows(rule Rule) bool { return slices.Contains(r.Allow, string(rule)) }

// Findings collects what is wrong with a launch, to report it all at once.
type Findings struct {
	Warnings []string
	request  Request
	problems []error
}

func newFindings(request Request) Findings {
	f := Findings{request: request}
	for _, name := range request.Allow {
		if !slices.Contains(Rules(), name) {
			err := fmt.Errorf("--allow: there is no rule named %.60q%s", name, remedy.DidYouMean(name, Rules()))
			f.Refuse(remedy.Attach(err, "the rules are %s", strings.Join(Rules(), ", ")))
		}
	}
	return f
}

// Clone returns findings that can be added to without changing these.
func (f *Findings) Clone() Findings {
	return Findings{Warnings: slices.Clone(f.Warnings), request: f.request, problems: slices.Clone(f.problems)}
}

// Warn adds a warning.
func (f *Findings) Warn(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

// Refuse adds the errors that are not nil.
func (f *Findings) Refuse(errs ...error) {
	for _, err := range errs {
		if err != nil {
			f.problems = append(f.problems, err)
		}
	}
}

// RefuseUnless adds an error, or only a warning if its rule is waived.
func (f *Findings) RefuseUnless(rule Rule, err error) {
	switch {
	case err == nil:
	case f.request.Allows(rule):
		f.Warn("%v (allowed by --allow %s)", err, rule)
	default:
		next := strings.TrimSpace(fmt.Sprintf("%s\nto go on regardless, add: --allow %s", remedy.Of(err), rule))
		f.Refuse(remedy.Attach(err, "%s", next))
	}
}

// Err joins all refusals, or is nil.
func (f *Findings) Err() error { return errors.Join(f.problems...) }

// Refused reports whether there is any refusal.
func (f *Findings) Refused() bool { return len(f.problems) > 0 }
