package switcher

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"club/internal/docker"
	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/switcher/state"
	"club/internal/variant"
)

// Back is the variant argument that means the one before this.
const Back = "-"

// Plan is a switch, worked out and checked while the old variant still serves.
type Plan struct {
	*launch.Launch
	scene
	image docker.Image
	risks []string
}

// Preview is what a switch would do.
type Preview struct {
	Variant string `json:"variant"`
	URL     string `json:"url"`
	// Replaces names the containers that would stop.
	Replaces  []string `json:"replaces"`
	Unchanged bool     `json:"unchanged"`
	// Downloads are the image and weights that are not here yet.
	Downloads []string `json:"downloads"`
	// Diff leads from the Compose file of what runs to the new one.
	Diff    string `json:"diff"`
	Refused bool   `json:"refused"`
}

// Preview plans a switch and changes nothing. With a variant in the preview,
// an error is the refusal that the switch would end with.
func (s *Switcher) Preview(ctx context.Context, request launch.Request, options Options) (Preview, error) {
	info, err := s.Docker.Info(ctx)
	if err != nil {
		return Preview{}, err
	}
	plan, err := s.plan(ctx, info, request, options)
	if err != nil {
		return Preview{}, err
	}
	s.introduce(plan)
	if err := s.pointOutRisks(ctx, plan); err != nil {
		return Preview{}, err
	}
	preview := Preview{
		Variant: plan.Variant.Name, URL: plan.Variant.URL(), Replaces: []string{},
		Unchanged: plan.unchanged() && !options.Restart, Downloads: plan.downloads(), Refused: plan.Refused(),
	}
	for _, c := range plan.leaving() {
		preview.Replaces = append(preview.Replaces, c.Name)
	}
	current, _ := plan.current()
	preview.Diff = udiff.Unified(cmp.Or(current.title(), "nothing"), plan.Variant.Name, current.Labels[fileLabel], plan.readableFile())
	return preview, plan.Err()
}

// plan observes, decides and checks. Refusals are in the plan's findings.
func (s *Switcher) plan(ctx context.Context, info docker.Info, request launch.Request, options Options) (*Plan, error) {
	sc, err := s.observe(ctx)
	if err != nil {
		return nil, err
	}
	unnamed := request.Variant == ""
	if request, err = s.recall(sc, request); err != nil {
		return nil, err
	}
	planner := *s.Planner
	planner.Host = func(context.Context) launch.Host { return planner.HostOf(info, sc.everything) }
	plan, err := s.planLaunch(ctx, &planner, request)
	if err != nil {
		return nil, err
	}
	plan.scene, plan.risks = sc, s.risksOf(plan)
	if current, _ := sc.current(); unnamed && current.Running && current.title() != plan.Variant.Name {
		plan.Warn("%s has not passed the gate, so the last variant that did is taken: %s", current.title(), plan.Variant.Name)
	}
	s.preflight(ctx, plan, info, options)
	return plan, ctx.Err()
}

// planLaunch plans twice if the image is here and its patched files are not.
func (s *Switcher) planLaunch(ctx context.Context, planner *launch.Planner, request launch.Request) (plan *Plan, err error) {
	plan = &Plan{}
	if plan.Launch, err = planner.Plan(ctx, request); err != nil {
		return nil, err
	}
	if plan.image, err = s.Docker.Image(ctx, plan.Variant.Image); err != nil || plan.image.ID == "" || !plan.Patching.Unprepared(plan.image.ID) {
		return plan, err
	}
	if unapplied := planner.PreparePatches(ctx, s.Docker, plan.Variant, s.Report); unapplied != nil {
		plan.Refuse(unapplied)
		return plan, nil
	}
	plan.Launch, err = planner.Plan(ctx, request)
	return plan, err
}

// Recall fills in a request that names no variant, or Back.
func (s *Switcher) Recall(ctx context.Context, request launch.Request) (launch.Request, error) {
	sc, err := s.observe(ctx)
	if err != nil {
		return request, err
	}
	return s.recall(sc, request)
}

func (s *Switcher) recall(sc scene, request launch.Request) (launch.Request, error) {
	current, _ := sc.current()
	earlier, found := current.identity.Request, current.identified
	switch request.Variant {
	case "":
		if gate, _ := s.State.Gate(current.ID); !gate.Report.OK {
			if entry, ok := s.State.Last(s.Slot, func(e state.Switch) bool { return e.Outcome == state.Verified }); ok {
				earlier, found = entry.Request, true
			}
		}
	case Back:
		entry, ok := s.State.Last(s.Slot, func(e state.Switch) bool {
			return e.Committed() && e.Request.Command(s.Slot) != earlier.Command(s.Slot)
		})
		if !ok {
			return request, remedy.Attach(errors.New("there is no earlier variant to go back to"), "name one; see them all with: club list")
		}
		earlier, found = entry.Request, true
	default:
		return request, nil
	}
	if !found {
		return request, nil
	}
	earlier.Overrides = earlier.Then(request.Overrides)
	earlier.Allow = slices.Concat(earlier.Allow, request.Allow)
	return earlier, nil
}

func (p *Plan) digest() string { return p.Spec.Digest(launch.IdentityLabel) }

// unchanged reports whether the slot's container is the one the plan would make.
func (p *Plan) unchanged() bool {
	return len(p.incumbents) == 1 && p.incumbents[0].Labels[digestLabel] == p.digest() && p.incumbents[0].ImageID == p.image.ID
}

func (p *Plan) downloads() []string {
	missing := []string{}
	if p.image.ID == "" {
		missing = append(missing, p.Variant.Image)
	}
	for _, w := range p.Weights {
		if !w.Present && w.Source.Path == "" {
			missing = append(missing, w.Source.String())
		}
	}
	return missing
}

// readableFile is the Compose file less the identity, which repeats it all.
func (p *Plan) readableFile() string { return identityLine.ReplaceAllString(string(p.File), "") }

var identityLine = regexp.MustCompile(`(?m)^ +` + regexp.QuoteMeta(launch.IdentityLabel) + `: .*\n`)

// introduce says what the user should know before a launch.
func (s *Switcher) introduce(p *Plan) {
	for _, value := range p.Variant.Values {
		if value.Outside {
			s.Report.Note("%s = %s, from %s", value.Key, value.Text, value.Origin)
		}
	}
	if len(p.Cards) > 0 {
		s.Report.Note("%s", p.DescribeCards())
	}
	for _, hint := range p.Placement.Hints {
		s.Report.Note("%s", hint)
	}
	if how := p.image.Labels[localBuildLabel]; how != "" {
		s.Report.Note("the image was built on this machine: %s", how)
	}
	for _, warning := range p.Warnings {
		s.Report.Warn("%s", warning)
	}
}

// localBuildLabel is on an image that a set-up script made in place of the pinned one.
const localBuildLabel = variant.LabelPrefix + "local-build"
