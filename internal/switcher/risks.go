package switcher

import (
	"context"
	"errors"
	"slices"

	"club/internal/remedy"
	"club/internal/switcher/state"
)

// pointOutRisks tells what a variant's own files ask of the machine, unless it
// has been launched with all of that before. Where there is someone to ask, it asks.
func (s *Switcher) pointOutRisks(ctx context.Context, p *Plan) error {
	_, seen := s.State.Last(s.Slot, func(e state.Switch) bool {
		return e.Variant == p.Variant.Name && !slices.ContainsFunc(p.risks, func(risk string) bool { return !slices.Contains(e.Risks, risk) })
	})
	if len(p.risks) == 0 || seen {
		return nil
	}
	for _, risk := range p.risks {
		s.Report.Warn("%s %s", p.Variant.Name, risk)
	}
	if s.Confirm == nil || p.Refused() || s.Confirm(ctx, "Do you trust whoever wrote it?") {
		return nil
	}
	return remedy.Attach(errors.New("it was not started"), "read it with: %s", s.Slot.Command("show", p.Request.Variant))
}

// risksOf leaves out what override.yaml adds, which is the user's own doing.
func (s *Switcher) risksOf(p *Plan) (risks []string) {
	if !p.Variant.BuiltIn {
		written, _ := s.Planner.Registry.Plain(p.Request.Variant) // it has just resolved
		for _, risk := range written.Risks() {
			risks = append(risks, risk.What)
		}
	}
	return risks
}
