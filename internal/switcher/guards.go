package switcher

import (
	"fmt"
	"net/netip"

	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/variant"
)

// checkChoice explains why a bare "club up" does not keep what runs.
func (p *plan) checkChoice(f facts) {
	current, _ := f.slot.current()
	name := p.launch.Variant.Name
	if f.unnamed && current.Running && current.title() != name {
		p.Warn("%s has not passed the gate, so the last variant that did is taken: %s", current.title(), name)
	}
}

// checkWayBack keeps a server up that works but could not start again: its
// driver was upgraded under it, or its weights are gone.
func (p *plan) checkWayBack(f facts) {
	current, _ := p.slot.current()
	for _, path := range f.goneMounts {
		err := fmt.Errorf("%s could not be started again once stopped: %s is gone", current.title(), path)
		p.RefuseUnless(launch.RuleNoWayBack, remedy.Attach(err, "put it back, or mount its disk"))
	}
	if f.driverErr != nil {
		err := fmt.Errorf("%s could not be started again once stopped: %w", current.title(), f.driverErr)
		p.RefuseUnless(launch.RuleDriverMismatch, err)
	}
}

// checkKeyKept catches a key that was given in one shell and not in this one.
func (p *plan) checkKeyKept() {
	current, _ := p.slot.current()
	v := p.launch.Variant
	if current.apiKey() == "" || v.Env[variant.APIKey] != "" || v.Env[current.engine().KeyVariable] != "" {
		return
	}
	err := fmt.Errorf("%s asks for an API key, and its replacement would not", current.title())
	bind, _ := netip.ParseAddr(v.Bind)
	if bind.IsLoopback() {
		p.Warn("%v; set %s to keep one", err, variant.APIKey)
		return
	}
	p.RefuseUnless(launch.RuleNoAPIKey, remedy.Attach(err, "set %s in the environment or in .env", variant.APIKey))
}
