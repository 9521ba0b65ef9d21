package launch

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
	"club/internal/host"
	"club/internal/remedy"
)

func (l *Launch) checkWeights() {
	for _, w := range l.Weights {
		if w.Present {
			l.Refuse(w.Check())
		} else if w.Source.Path != "" && !w.Optional {
			l.Refuse(remedy.Attach(fmt.Errorf("there are no weights at %s", filepath.Join(w.Source.Path, w.Source.File)),
				"check the path, and that its disk is mounted"))
		}
	}
}

// checkPaths follows the user's own mounts, and the further models that the
// arguments name, to the host.
func (l *Launch) checkPaths() {
	if _, err := os.Stat(l.Variant.CacheDir); l.Variant.CacheDir != "" && errors.Is(err, os.ErrNotExist) {
		l.Refuse(remedy.Attach(l.Variant.Errorf("cache-dir", "%s does not exist", l.Variant.CacheDir), "create it, or mount its disk"))
	}
	mounts := l.Spec.Mounts()
	ours := func(m docker.Mount) bool {
		return l.Patching.provides(m.Source) || slices.ContainsFunc(l.Weights, func(w Weights) bool { return w.Root == m.Source && !w.Present })
	}
	for _, m := range mounts {
		if _, err := os.Stat(m.Source); m.Required && !ours(m) && errors.Is(err, os.ErrNotExist) {
			key := "compose.volumes"
			if set := l.Variant.PatchSet; set != nil && set.Folder == m.Source {
				key = "patch-set.folder"
			}
			l.Refuse(l.Variant.Errorf(key, "%s does not exist", m.Source))
		}
	}
	slices.SortFunc(mounts, func(a, b docker.Mount) int { return len(b.Target) - len(a.Target) })

	paths := l.Engine().ModelPaths(l.Setup.Args)
	for _, flag := range slices.Sorted(maps.Keys(paths)) {
		inner := path.Clean(paths[flag])
		i := slices.IndexFunc(mounts, func(m docker.Mount) bool { return strings.HasPrefix(inner+"/", m.Target+"/") })
		if i >= 0 && mounts[i].Source != "" && !ours(mounts[i]) {
			onHost := filepath.Join(mounts[i].Source, strings.TrimPrefix(inner, mounts[i].Target))
			if _, err := os.Stat(onHost); errors.Is(err, os.ErrNotExist) {
				l.Refuse(l.Variant.Errorf("args."+flag, "%s names %s, which is %s on this machine and does not exist", flag, inner, onHost))
			}
		}
		// An image brings templates of its own, but never a model.
		if i < 0 && path.IsAbs(inner) && !strings.Contains(flag, "template") {
			l.Refuse(remedy.Attach(l.Variant.Errorf("args."+flag, "%s names %s, which is not mounted in the container", flag, inner),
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

func (l *Launch) checkDockerDisk(rootDir string) {
	if free, known := host.FreeDisk(rootDir); known && free < roomToBoot {
		l.RefuseUnless(RuleDisk, remedy.Attach(
			fmt.Errorf("the disk that holds %s has only %s free", rootDir, units.BytesSize(float64(free))),
			"make room with: club prune, or: docker image prune -a"))
	} else if known && free < roomToPull && l.Image.ID == "" && len(l.Cards) > 0 {
		l.Warn("the disk that holds %s has %s free, which may be too little for the image", rootDir, units.BytesSize(float64(free)))
	}
}

func (p *Planner) checkRoomForWeights(ctx context.Context, l *Launch) {
	for _, w := range l.Weights {
		if w.Present || w.Optional || w.Source.Path != "" {
			continue
		}
		disk, err := p.Store.Disk(ctx, w.Source)
		if err == nil {
			err = disk.Check()
		}
		l.Refuse(p.OrCopy(w, err))
	}
}
