package launch

import (
	"context"
	"slices"

	"club/internal/docker"
	"club/internal/patch"
	"club/internal/progress"
	"club/internal/remedy"
)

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
