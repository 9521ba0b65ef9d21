package launch

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"club/internal/compose"
	"club/internal/docker"
	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/patch"
	"club/internal/remedy"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/variant/settings"
	"club/internal/weights"
)

// Planner makes launches. It reads, and changes nothing.
type Planner struct {
	Registry   *variant.Registry
	Settings   settings.Settings
	Store      weights.Store
	Slot       Slot
	Patches    *patch.Catalog
	PatchStore patch.Store
	// CacheDir keeps what was learned from images and boots.
	CacheDir string
	// Rig and Host are asked only for variants that need cards.
	Rig  func(context.Context) (topology.Rig, error)
	Host func(context.Context) Host

	// onHost plans for an engine that runs without a container.
	onHost bool
}

// Launch is a variant made ready for one rig.
type Launch struct {
	Identity
	Slot      Slot
	Rig       topology.Rig
	Placement topology.Placement
	CDI       bool
	Setup     engine.Setup
	// Weights holds the model, then the variant's further files.
	Weights  []Weights
	Patching Patching
	// Image is known only to Local.Plan, and has no ID until it is pulled.
	Image docker.Image
	// File is the Compose file, and Spec the container that it describes.
	File []byte
	Spec docker.Spec
	// Hints are worth knowing before the boot, though nothing is wrong.
	Hints []string
	// Flaws are the rules that it breaks, where that is only warned of.
	Flaws []string
	// Findings may hold refusals, to be reported with those that need Docker.
	Findings

	cpus  string
	pools pools
}

// Plan works a request out. It fails only where it cannot go on; the refusals
// that leave a whole launch to look at are in its Findings.
func (p *Planner) Plan(ctx context.Context, request Request) (*Launch, error) {
	l, err := p.locate(ctx, request)
	if err != nil {
		return nil, err
	}
	if err := l.complete(ctx); err != nil {
		return nil, err
	}
	l.checkFlags(l.embeddedFlags())
	l.advise()
	return l, nil
}

// Elsewhere is a place to run that is not this machine, such as a cluster.
type Elsewhere struct {
	// Locate sets a launch's Placement and Weights, and Render its File.
	Locate, Render func(*Launch) error
	// CardsKnown is whether the placement is on real cards, so that it can be held to their memory.
	CardsKnown bool
}

// PlanElsewhere is Plan with nothing of this machine's cards, Docker or weights in it.
func (p *Planner) PlanElsewhere(ctx context.Context, request Request, there Elsewhere) (*Launch, error) {
	v, err := p.Resolve(ctx, request)
	if err != nil {
		return nil, err
	}
	l := p.begin(request, v)
	err = errors.Join(l.checkTraits(), there.Locate(l), p.locatePatches(l, ParkOff))
	l.checkPatchVersions()
	if err == nil {
		err = l.configure()
	}
	if err == nil {
		err = there.Render(l)
	}
	if err != nil {
		return nil, l.fail(err)
	}
	if there.CardsKnown {
		l.checkFit()
	}
	l.checkRules()
	l.checkFlags(l.embeddedFlags())
	p.checkFamily(l)
	return l, nil
}

// locate finds a request's variant, and its cards, weights and patches.
func (p *Planner) locate(ctx context.Context, request Request) (*Launch, error) {
	v, err := p.Resolve(ctx, request)
	if err != nil {
		return nil, err
	}
	request.Variant = request.Reference(v)
	request.Overrides = request.Storable(p.Settings)
	v.Container = p.Slot.qualify(v.Container)

	l := p.begin(request, v)
	err = errors.Join(l.checkTraits(), p.place(ctx, l), p.locateWeights(l), p.locatePatches(l, request.Park))
	if err != nil {
		l.checkPatchVersions() // all refusals come at once
		return nil, l.fail(err)
	}
	p.checkFamily(l)
	return l, nil
}

func (p *Planner) begin(request Request, v variant.Variant) *Launch {
	identity := Identity{Format: identityFormat, Request: request, Variant: v}
	l := &Launch{Identity: identity, Slot: p.Slot, Findings: newFindings(request), pools: p.pools()}
	l.Warnings = p.warnings()
	return l
}

// Engine returns the engine that the launch runs.
func (l *Launch) Engine() *engine.Engine { return engines.Of(l.Variant) }

func (l *Launch) checkTraits() error {
	_, err := l.Engine().Traits(l.Variant)
	return err
}

// fail returns an error that ends the planning, with the refusals so far.
func (l *Launch) fail(err error) error {
	l.Refuse(err)
	return l.Err()
}

// complete decides the engine's settings, and renders the Compose file.
func (l *Launch) complete(ctx context.Context) error {
	l.checkPatchVersions()
	l.cpus = l.pinnedCPUs()
	err := l.configure()
	if err == nil {
		l.checkFit() // the container's label holds the prediction
		err = l.render(ctx)
	}
	if err != nil {
		return l.fail(err)
	}
	l.checkRules()
	return nil
}

// Resolve returns the request's variant. With no name, it is the rig's best.
func (p *Planner) Resolve(ctx context.Context, request Request) (variant.Variant, error) {
	if request.Variant == "" {
		return p.best(ctx, request.Overrides)
	}
	return p.Registry.Resolve(request.Variant, p.Settings, request.Overrides)
}

// defaults are tried in order. The last needs no cards.
var defaults = []string{"dual-nvlink", "dual", "single-card", "cpu"}

func (p *Planner) best(ctx context.Context, overrides variant.Overrides) (variant.Variant, error) {
	rig, err := p.Rig(ctx)
	if err != nil {
		return variant.Variant{}, err
	}
	var unfit error
	for _, name := range defaults {
		v, err := p.Registry.Resolve(name, p.Settings, overrides)
		switch {
		case err != nil:
			return v, err
		case v.GPUs.Count == 0 && len(rig.Cards) > 0:
			// Someone with a card does not expect a toy model on the CPU.
			return v, remedy.Attach(fmt.Errorf("no default variant fits this rig: %w", unfit),
				"see what does with: club list (or try club without the cards: club up cpu)")
		case v.GPUs.Count == 0:
			return v, nil
		}
		_, err = p.demandOf(v, rig).Place(p.Host(ctx).Tenants)
		if err == nil {
			return v, nil
		}
		unfit = fmt.Errorf("%s %w", name, err)
	}
	return variant.Variant{}, unfit
}

// NeedOf returns what a variant asks of a rig whose busy cards are taken.
func NeedOf(v variant.Variant, busy []string) topology.Need {
	return topology.Need{
		Count:     v.GPUs.Count,
		MinMemory: topology.Bytes(v.GPUs.MinMemoryGiB * float64(topology.GiB)),
		NVLink:    v.GPUs.Link != "",
		Link:      topology.LinkMode(v.GPUs.LinkMode),
		Cards:     v.GPUs.Cards,
		Busy:      busy,
	}
}

func (p *Planner) place(ctx context.Context, l *Launch) (err error) {
	if l.Variant.GPUs.Count == 0 {
		return nil
	}
	l.Rig, err = p.Rig(ctx)
	if err != nil {
		return err
	}
	l.Refuse(p.checkGPURuntime())
	host := p.Host(ctx)
	demand := Demand{Rig: l.Rig, Need: NeedOf(l.Variant, nil)}
	if len(host.Tenants) > 0 { // a claim can take reading the model
		demand = p.demandOf(l.Variant, l.Rig)
	}
	l.Placement, err = demand.Place(host.Tenants)
	if err != nil {
		unfit := fmt.Errorf("%s cannot run on this rig: %w", l.Variant.Name, err)
		demand.Need.MinMemory = 0
		if len(l.Rig.Cards) == 0 {
			return remedy.Attach(unfit, "see what this rig can run: club list\n"+
				"to plan for another machine, add: --rig nvlink, --rig pcie or --rig FILE")
		}
		l.Placement, err = demand.Place(host.Tenants)
		if err != nil {
			return unfit
		}
		l.RefuseUnless(RuleMinMemory, unfit)
	}
	l.CDI, l.Link = host.CDI, l.Placement.Link
	for _, card := range l.Placement.Cards {
		l.Cards = append(l.Cards, card.ID())
	}
	l.Warnings = append(l.Warnings, l.Placement.Warnings...)
	return nil
}

func (l *Launch) configure() (err error) {
	v, eng := l.Variant, l.Engine()
	v.Args, err = l.argsWithPaths()
	if err != nil {
		return err
	}
	l.Setup, err = eng.Configure(v, l.Placement)
	if err != nil {
		return err
	}
	if l.Sleeps {
		l.configureSleep()
	}
	v.Args = l.Setup.Args
	traits, err := eng.Traits(v)
	l.CustomAllReduce, l.Utilization = l.Setup.CustomAllReduce, traits.Utilization
	l.AllReduceUnsure = l.CustomAllReduce && l.Placement.AllReduce.Mode != topology.AllReduceOn
	l.Warnings = append(l.Warnings, l.Setup.Warnings...)
	return err
}

// render writes the file and reads it back, so that what "club render" prints
// is all that "club up" has to go on.
func (l *Launch) render(ctx context.Context) error {
	labels, err := l.labels(l.Slot)
	if err != nil {
		return err
	}
	l.File, err = compose.Render(compose.Input{
		Project: l.Slot.Project(), Variant: l.Variant, Placement: l.Placement, Setup: l.Setup,
		ModelPath: l.Weights[0].Path(), Mounts: append(l.mounts(), l.Patching.mounts()...), Labels: labels,
		PatchDigest: patch.Digest(l.Patching.own),
		CDI:         l.CDI, WSL2: l.Rig.InWSL2(), CPUs: l.cpus, Notes: l.notes(),
	})
	if err != nil {
		return err
	}
	project, err := compose.Load(ctx, l.File, l.Variant)
	if err != nil {
		return err
	}
	l.Spec, err = docker.Translate(project, compose.Service)
	if untranslated, ok := errors.AsType[*docker.UntranslatedError](err); ok {
		key, _, _ := strings.Cut(untranslated.Keys[0], ".")
		return remedy.Attach(l.Variant.Errorf("compose."+key, "%w", err),
			"remove it; docs/variants.md lists the keys that work")
	}
	if err != nil {
		return l.Variant.Errorf("compose", "%w", err)
	}
	return nil
}

func (l *Launch) notes() []string {
	var notes []string
	if len(l.Cards) > 1 && l.Engine().Link != nil {
		choice := l.Placement.AllReduce
		notes = append(notes,
			fmt.Sprintf("Link: %s. Custom all-reduce: %s, as %s.", l.Link, choice.Mode, choice.Reason))
	}
	notes = append(notes, l.weightNotes()...)
	if len(l.Patching.Patches) > 0 && l.PatchedFiles == nil {
		notes = append(notes, fmt.Sprintf(`Not applied yet: %s. Run "club pull" and render again.`, l.Patching.names()))
	}
	return notes
}

func (l *Launch) advise() {
	v := l.Variant
	if bind, err := netip.ParseAddr(v.Bind); err == nil && !bind.IsLoopback() {
		if v.Env[variant.APIKey] == "" {
			l.Warn("binding to %s lets anyone who can reach this machine use the server; "+
				"set %s, which still leaves some routes open", v.Bind, variant.APIKey)
		} else {
			l.Warn("binding to %s opens the server to other machines, and %s leaves some of its routes open",
				v.Bind, variant.APIKey)
		}
	}
	if _, replaced := v.Compose["command"]; replaced {
		l.Warn("%v", v.Errorf("compose.command",
			"this replaces club's command, so the args, and the flags that the link needs, do not reach the engine"))
	}
	if sleep := l.Engine().Parking.Sleep; sleep != nil && v.Env[sleep.OpenedBy] == "1" {
		l.Warn("%s opens routes that take no API key and can stop the engine; parking does not need it", sleep.OpenedBy)
	}
	if v.Status == "deprecated" {
		l.Warn("%s is deprecated", v.Name)
	}
}

// machineSettings are those that concern no one variant.
var machineSettings = []string{
	"MODEL_DIR", "HF_TOKEN", "HF_ENDPOINT", "HF_HOME", "HF_HUB_CACHE", "READY_TIMEOUT", "CLUB_HOST", gpuRuntimeSetting,
	"HF_TOKEN_PATH", "HUGGING_FACE_HUB_TOKEN", "HF_HUB_DISABLE_IMPLICIT_TOKEN", parkSetting,
}

// warnings tell of lines in the user's files that have no effect, or not the one meant.
func (p *Planner) warnings() []string {
	known := slices.Concat(machineSettings, variant.SettingNames())
	return slices.Concat(p.Registry.Warnings(), p.Settings.Warnings(), p.Settings.Misspelled(known))
}
