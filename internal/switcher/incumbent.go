package switcher

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"

	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/variant"
)

// checkRestorable keeps a server up that works but could not start again: its
// driver was upgraded under it, or its weights are gone.
func (s *Switcher) checkRestorable(ctx context.Context, p *Plan) {
	current, _ := p.current()
	if !current.Running {
		return
	}
	for _, m := range current.Mounts {
		if _, err := os.Stat(m.Source); m.Source != "" && errors.Is(err, os.ErrNotExist) {
			p.RefuseUnless(launch.RuleNoWayBack, remedy.Attach(
				fmt.Errorf("%s could not be started again once stopped: %s is gone", current.title(), m.Source), "put it back, or mount its disk"))
		}
	}
	// A launch that needs cards has asked the driver already.
	if len(p.Cards) > 0 || s.Probe == nil || len(current.identity.Cards) == 0 {
		return
	}
	if _, err := s.Probe(ctx); err != nil {
		p.RefuseUnless(launch.RuleDriverMismatch, fmt.Errorf("%s could not be started again once stopped: %w", current.title(), err))
	}
}

// checkKeyKept catches a key that was given in one shell and not in this one.
func (p *Plan) checkKeyKept() {
	current, _ := p.current()
	if current.apiKey() == "" || p.Variant.Env[variant.APIKey] != "" || p.Variant.Env[current.engine().KeyVariable] != "" {
		return
	}
	err := fmt.Errorf("%s asks for an API key, and its replacement would not", current.title())
	if bind, _ := netip.ParseAddr(p.Variant.Bind); bind.IsLoopback() {
		p.Warn("%v; set %s to keep one", err, variant.APIKey)
	} else {
		p.RefuseUnless(launch.RuleNoAPIKey, remedy.Attach(err, "set %s in the environment or in .env", variant.APIKey))
	}
}
