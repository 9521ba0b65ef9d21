package switcher

import (
	"cmp"
	"context"
	"log/slog"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"club/internal/launch"
)

// Preview is what a switch would do.
type Preview struct {
	Variant string `json:"variant"`
	URL     string `json:"url"`
	// Replaces names the containers that would stop.
	Replaces []string `json:"replaces"`
	// Resumes is whether the variant is parked, and would come back with no boot.
	Resumes   bool `json:"resumes,omitempty"`
	Unchanged bool `json:"unchanged"`
	// Downloads are the image and weights that are not here yet.
	Downloads []string `json:"downloads"`
	// Diff leads from the Compose file of what runs to the new one.
	Diff    string `json:"diff"`
	Refused bool   `json:"refused"`
	// Steps are those that the switch would run.
	Steps []string `json:"steps"`
	// Notes and Warnings are what it would say first.
	Notes, Warnings []string       `json:"-"`
	Launch          *launch.Launch `json:"-"`
}

// Preview decides a switch, and neither runs nor stores anything. With a variant
// in the preview, an error is the refusal that the switch would end with.
func (s *Switcher) Preview(ctx context.Context, request launch.Request, options Options) (Preview, error) {
	return s.Previewer().Preview(ctx, request, options)
}

// Previewer previews many requests, and asks each image for its flags only once.
type Previewer struct {
	switcher *Switcher
	local    *launch.Local
}

// Previewer returns one for a single command.
func (s *Switcher) Previewer() Previewer { return Previewer{s, s.Planner.Local(s.Docker, s.Report)} }

// Preview is Switcher.Preview.
func (v Previewer) Preview(ctx context.Context, request launch.Request, options Options) (Preview, error) {
	s := v.switcher
	info, err := s.Docker.Info(ctx)
	if err != nil {
		return Preview{}, err
	}
	facts, l, err := s.observe(ctx, v.local, info, request, options)
	if err != nil {
		return Preview{}, err
	}
	p := decide(facts, l, options)
	slog.Debug("decided", "plan", p)

	current, _ := p.slot.current()
	name := l.Variant.Name
	preview := Preview{
		Variant: name, URL: l.Variant.URL(), Refused: p.Refused(), Launch: l,
		Unchanged: p.keep != nil && !current.Parked, Resumes: p.resumes != nil || p.keep != nil && current.Parked,
		Replaces: []string{}, Downloads: []string{}, Steps: []string{},
		Diff:  udiff.Unified(cmp.Or(current.title(), "nothing"), name, current.Labels[fileLabel], readableFile(l)),
		Notes: notesOf(l), Warnings: slices.Concat(p.Warnings, s.newRiskWarnings(l)),
	}
	for _, c := range p.slot.leaving() {
		preview.Replaces = append(preview.Replaces, c.Name)
	}
	if l.Image.ID == "" {
		preview.Downloads = append(preview.Downloads, l.Variant.Image)
	}
	preview.Downloads = append(preview.Downloads, sourcesOf(missingWeights(l))...)
	if !p.Refused() {
		preview.Steps = describeSteps(p.steps())
	}
	return preview, p.Err()
}
