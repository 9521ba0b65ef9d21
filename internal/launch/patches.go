package launch

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"club/internal/compose"
	"club/internal/docker"
	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/patch"
	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/variant"
)

// Patching is a launch's patches, and their files once they are made.
type Patching struct {
	Patches  []patch.Patch
	Prepared patch.Prepared
	// own are the variant's. Those forSleep touch no code that is compiled.
	own, forSleep []patch.Patch
	store         patch.Store
}

func (p Patching) names() string {
	var names []string
	for _, one := range p.Patches {
		names = append(names, one.Name)
	}
	return strings.Join(names, ", ")
}

// Provides reports whether a mount's source is a patched file, saved yet or not.
func (p Patching) Provides(source string) bool {
	return slices.ContainsFunc(p.mounts(), func(m compose.Mount) bool { return m.Source == source })
}

// placeholder is mounted while the files are not made. It never exists, so that
// a file rendered too early fails to start instead of running unpatched.
func (p Patching) placeholder() string {
	return filepath.Join(p.store.Dir, "not-made-yet", "run-club-pull-and-render-again")
}

func (p Patching) mounts() []compose.Mount {
	if len(p.Patches) > 0 && p.Prepared.Files == nil {
		return []compose.Mount{{Source: p.placeholder(), Target: "/patches"}}
	}
	var mounts []compose.Mount
	for _, file := range p.Prepared.Files {
		mounts = append(mounts, compose.Mount{Source: p.store.Path(file), Target: file.Target})
	}
	return mounts
}

func (p *Planner) selectPatches(v variant.Variant) ([]patch.Patch, error) {
	if len(v.Patches) == 0 {
		return nil, nil
	}
	if !engines.Of(v).Patchable {
		return nil, v.Errorf("patches", "patches edit Python, so they are for %s only", variant.PatchableEngines())
	}
	selected, err := p.Patches.Select(v.Patches)
	if err != nil {
		return nil, v.Errorf("patches", "%w", err)
	}
	return selected, nil
}

func (p *Planner) locatePatches(l *Launch, parking Parking) error {
	own, err := p.selectPatches(l.Variant)
	forSleep, sleepErr := p.sleepPatches(l.Variant, parking)
	l.Patching.store = p.PatchStore
	l.usePatches(l.stillNeeded(own, l.EngineVersion()), forSleep)
	return errors.Join(err, sleepErr)
}

// usePatches sets the launch's patches, with their files if those are made.
func (l *Launch) usePatches(own, forSleep []patch.Patch) {
	l.Sleeps = len(forSleep) > 0
	isOwn := func(one patch.Patch) bool { return slices.Contains(l.Variant.Patches, one.Name) }
	all := slices.Concat(own, slices.DeleteFunc(slices.Clone(forSleep), isOwn))
	l.Patching = Patching{Patches: all, own: own, forSleep: forSleep, store: l.Patching.store}
	if len(all) > 0 {
		l.Patching.Prepared, _ = l.Patching.store.Find(l.Variant.Image, all)
	}
	l.PatchedFiles = l.Patching.Prepared.Files
}

// stillNeeded takes out of the variant the patches whose fix a release has, and returns the others.
func (l *Launch) stillNeeded(own []patch.Patch, version engine.Version) (needed []patch.Patch) {
	for _, one := range own {
		if !one.IsFixedIn(version) {
			needed = append(needed, one)
			continue
		}
		l.Warn("%v", l.Variant.Errorf("patches", "vLLM %s has the fix of the patch %s already, so it is left out; "+
			"you can remove it from the variant", version, one.Name))
		isOne := func(name string) bool { return name == one.Name }
		l.Variant.Patches = slices.DeleteFunc(slices.Clone(l.Variant.Patches), isOne)
	}
	return needed
}

func (l *Launch) checkPatchVersions() {
	for _, one := range l.Patching.own {
		if err := one.Suits(l.EngineVersion()); err != nil {
			l.RefuseUnless(RulePatchVersion, l.Variant.Errorf("patches", "%w", err))
		}
	}
}

// EngineVersion is what the image has said, or else its tag. It may be unknown.
func (l *Launch) EngineVersion() engine.Version {
	tagged, _ := l.Engine().Versions.Of(l.Variant.Image)
	return cmp.Or(l.Patching.Prepared.Version, tagged)
}

// PreparePatches makes a variant's patched files from its image, which must be
// here, unless they are made already.
func (m *Local) PreparePatches(ctx context.Context, v variant.Variant, parking Parking) (err error) {
	l := &Launch{Identity: Identity{Variant: v}}
	l.Image, err = m.docker.Image(ctx, v.Image)
	if err := cmp.Or(err, m.planner.locatePatches(l, parking)); err != nil {
		return err
	}
	if err := m.applyPatches(ctx, l); err != nil {
		return err
	}
	if err := m.Save(); err != nil {
		m.report(progress.Failed{})
		return err
	}
	for _, warning := range l.Warnings {
		m.report(progress.Warning(warning))
	}
	return nil
}

// applyPatches patches the image's files, unless that was done for this very image. A variant
// that cannot take the patches for sleep starts without them.
func (m *Local) applyPatches(ctx context.Context, l *Launch) error {
	if len(l.Patching.Patches) == 0 || l.Image.ID == "" || l.Image.ID == l.Patching.Prepared.ImageID {
		return nil
	}
	m.report.Step("Applying %s", l.Patching.names())
	made, err := patch.Prepare(ctx, inImage(m.docker, l.Image.ID), l.Image.ID, l.Patching.Patches)
	// Under a tag such as "nightly", only now is the release known.
	needed := l.stillNeeded(l.Patching.own, made.Version)
	if len(needed) < len(l.Patching.own) {
		l.usePatches(needed, l.Patching.forSleep)
		return m.applyPatches(ctx, l)
	}
	if err == nil {
		l.Patching.Prepared, l.PatchedFiles = made.Prepared, made.Files
		m.unsaved = append(m.unsaved, func() error { return m.planner.PatchStore.Save(l.Variant.Image, made) })
		return nil
	}
	m.report(progress.Failed{})
	if !l.Sleeps || ctx.Err() != nil {
		return err
	}
	l.Warn("%s is not set up to sleep: %v", l.Variant.Name, err)
	l.usePatches(needed, nil)
	return m.applyPatches(ctx, l)
}

func inImage(client Docker, image string) patch.Runner {
	return func(ctx context.Context, command ...string) ([]byte, error) {
		return client.Ask(ctx, image, command...)
	}
}

// NamedPatches are those that a command's arguments mean.
type NamedPatches struct {
	Names []string
	// Image is that of the variant among the arguments, if any.
	Image string
}

// PatchesNamed reads arguments that are each a patch, or a variant that stands
// for its patches.
func (p *Planner) PatchesNamed(ctx context.Context, args []string) (NamedPatches, error) {
	var named NamedPatches
	for _, arg := range args {
		if slices.Contains(p.Patches.Names(), arg) {
			named.Names = append(named.Names, arg)
			continue
		}
		v, err := p.Resolve(ctx, Request{Variant: arg})
		if err != nil {
			if remedy.Nearest(arg, p.Patches.Names()) != "" {
				_, err = p.Patches.Get(arg)
			}
			return named, err
		}
		named.Names, named.Image = append(named.Names, v.Patches...), v.Image
	}
	return named, nil
}

// CheckPatches says whether each patch applies to the image, which it pulls if
// need be. With no names it takes all.
func (p *Planner) CheckPatches(
	ctx context.Context, client *docker.Client, named NamedPatches, report progress.Sink,
) ([]patch.Standing, error) {
	if len(named.Names) == 0 {
		named.Names = p.Patches.Names()
	}
	var selected []patch.Patch
	for _, name := range named.Names {
		one, err := p.Patches.Get(name)
		if err != nil {
			return nil, err
		}
		selected = append(selected, one)
	}
	if err := FetchImage(ctx, client, named.Image, report); err != nil {
		return nil, err
	}
	return patch.CheckImage(ctx, inImage(client, named.Image), selected)
}
