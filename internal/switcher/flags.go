package switcher

import (
	"context"
	"fmt"
	"time"

	"club/internal/engine/flags"
)

// askPatience covers importing vLLM from a cold disk.
const askPatience = 3 * time.Minute

// checkFlags holds the flags to what the image says it takes, unless planning
// had the catalog of that very build.
func (s *Switcher) checkFlags(ctx context.Context, p *Plan) {
	if embedded := flags.For(p.Variant); p.image.ID == "" || embedded != nil && !embedded.Approximate {
		return
	}
	answer, known := s.knownFlags(p)
	if !known {
		answer = s.askForFlags(ctx, p)
	}
	if ctx.Err() != nil {
		return
	}
	if answer.Catalog != nil {
		p.ForgetFlagFindings()
	}
	earlier := len(p.Warnings)
	if answer.Catalog != nil {
		answer.Catalog.Source = p.Variant.Image
		p.CheckFlags(answer.Catalog)
	} else {
		p.Warn("%s could not list its flags, so a wrong one may show only at boot: %s", p.Variant.Image, answer.Failure)
	}
	// After a pull, the plan's warnings have been shown already.
	if !known {
		for _, warning := range p.Warnings[earlier:] {
			s.Report.Warn("%s", warning)
		}
		p.Warnings = p.Warnings[:earlier]
	}
}

func (s *Switcher) knownFlags(p *Plan) (answer flags.Answer, known bool) {
	if s.lastAsked.imageID == p.image.ID {
		return s.lastAsked.Answer, true
	}
	return flags.Cache{Dir: s.Planner.CacheDir}.Load(p.Variant.Engine, p.image.ID)
}

// imageAnswer spares the later plans of a switch a question whose answer is not on disk.
type imageAnswer struct {
	imageID string
	flags.Answer
}

func (s *Switcher) askForFlags(ctx context.Context, p *Plan) flags.Answer {
	s.Report.Step("Asking the image for its flags")
	ctx, cancel := context.WithTimeoutCause(ctx, askPatience, fmt.Errorf("it gave no answer in %.0f minutes", askPatience.Minutes()))
	defer cancel()
	catalog, err := flags.Ask(ctx, p.Variant.Engine, func(ctx context.Context, command ...string) ([]byte, error) {
		return s.Docker.Ask(ctx, p.image.ID, command...)
	})
	answer := flags.Answer{Catalog: catalog}
	if err != nil {
		answer = flags.Answer{Failure: err.Error()}
	}
	s.lastAsked = imageAnswer{p.image.ID, answer}
	if ctx.Err() == nil {
		s.saved("the image's flags", flags.Cache{Dir: s.Planner.CacheDir}.Save(p.Variant.Engine, p.image.ID, answer))
		// A refusal marks the current step as failed, which the asking has not.
		s.Report.Step("Checking the plan")
	}
	return answer
}
