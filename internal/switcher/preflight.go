package switcher

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docker/go-units"

	"club/internal/docker"
	"club/internal/engine/engines"
	"club/internal/host"
	"club/internal/launch"
	"club/internal/remedy"
)

// preflight adds to a plan's findings everything that can be known before the
// old variant stops.
func (s *Switcher) preflight(ctx context.Context, p *Plan, info docker.Info, options Options) {
	s.checkName(ctx, p, options.Adopt)
	p.checkPorts(ctx)
	p.checkWeights()
	p.checkPaths()
	p.Refuse(s.Docker.MissingExternals(ctx, p.Spec)...)
	s.checkDisk(ctx, p, info)
	p.checkGPURuntime(info)
	p.checkDriver()
	s.checkRestorable(ctx, p)
	p.checkKeyKept()
	s.checkFlags(ctx, p)
	s.checkVRAM(ctx, p)
}

func (p *Plan) checkWeights() {
	for _, w := range p.Weights {
		if w.Present {
			p.Refuse(w.Check())
		} else if w.Source.Path != "" && !w.Optional {
			p.Refuse(remedy.Attach(fmt.Errorf("there are no weights at %s", filepath.Join(w.Source.Path, w.Source.File)),
				"check the path, and that its disk is mounted"))
		}
	}
}

// checkPaths follows the user's own mounts, and the further models that the
// arguments name, to the host.
func (p *Plan) checkPaths() {
	if _, err := os.Stat(p.Variant.CacheDir); p.Variant.CacheDir != "" && errors.Is(err, os.ErrNotExist) {
		p.Refuse(remedy.Attach(p.Variant.Errorf("cache-dir", "%s does not exist", p.Variant.CacheDir), "create it, or mount its disk"))
	}
	mounts := p.Spec.Mounts()
	ours := func(m docker.Mount) bool {
		return m.Source == p.Patching.Placeholder() || slices.ContainsFunc(p.Weights, func(w launch.Weights) bool { return w.Root == m.Source && !w.Present })
	}
	for _, m := range mounts {
		if _, err := os.Stat(m.Source); m.Required && !ours(m) && errors.Is(err, os.ErrNotExist) {
			key := "compose.volumes"
			if set := p.Variant.PatchSet; set != nil && set.Folder == m.Source {
				key = "patch-set.folder"
			}
			p.Refuse(p.Variant.Errorf(key, "%s does not exist", m.Source))
		}
	}
	slices.SortFunc(mounts, func(a, b docker.Mount) int { return len(b.Target) - len(a.Target) })

	paths := engines.Of(p.Variant).ModelPaths(p.Setup.Args)
	for _, flag := range slices.Sorted(maps.Keys(paths)) {
		inner := path.Clean(paths[flag])
		i := slices.IndexFunc(mounts, func(m docker.Mount) bool { return strings.HasPrefix(inner+"/", m.Target+"/") })
		if i >= 0 && mounts[i].Source != "" && !ours(mounts[i]) {
			onHost := filepath.Join(mounts[i].Source, strings.TrimPrefix(inner, mounts[i].Target))
			if _, err := os.Stat(onHost); errors.Is(err, os.ErrNotExist) {
				p.Refuse(p.Variant.Errorf("args."+flag, "%s names %s, which is %s on this machine and does not exist", flag, inner, onHost))
			}
		}
		// An image brings templates of its own, but never a model.
		if i < 0 && path.IsAbs(inner) && !strings.Contains(flag, "template") {
			p.Refuse(remedy.Attach(p.Variant.Errorf("args."+flag, "%s names %s, which is not mounted in the container", flag, inner),
				"list it under \"files:\" as NAME: PATH, and write file:NAME in its place"))
		}
	}
}

// Below these, Docker's disk is too full for a boot's compile caches, and
// probably for a GPU image.
const (
	roomToBoot = 1 * units.GiB
	roomToPull = 30 * units.GiB
)

func (s *Switcher) checkDisk(ctx context.Context, p *Plan, info docker.Info) {
	if free, known := host.FreeDisk(info.RootDir); known && free < roomToBoot {
		p.RefuseUnless(launch.RuleDisk, remedy.Attach(
			fmt.Errorf("the disk that holds %s has only %s free", info.RootDir, units.BytesSize(float64(free))),
			"make room with: club prune, or: docker image prune -a"))
	} else if known && free < roomToPull && p.image.ID == "" && len(p.Cards) > 0 {
		p.Warn("the disk that holds %s has %s free, which may be too little for the image", info.RootDir, units.BytesSize(float64(free)))
	}
	for _, w := range p.Weights {
		if w.Present || w.Optional || w.Source.Path != "" {
			continue
		}
		disk, err := s.Planner.Store.Disk(ctx, w.Source)
		if err == nil {
			err = disk.Check()
		}
		p.Refuse(s.Planner.OrCopy(w, err))
	}
}
