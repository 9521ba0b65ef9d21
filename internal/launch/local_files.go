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
			err := fmt.Errorf("there are no weights at %s", filepath.Join(w.Source.Path, w.Source.File))
			l.Refuse(remedy.Attach(err, "check the path, and that its disk is mounted"))
		}
	}
}

// checkPaths follows the user's own mounts, and the further models that the
// arguments name, to the host.
func (l *Launch) checkPaths() {
	v, mounts := l.Variant, l.Spec.Mounts()
	if v.CacheDir != "" && isMissing(v.CacheDir) {
		l.Refuse(remedy.Attach(v.Errorf("cache-dir", "%s does not exist", v.CacheDir), "create it, or mount its disk"))
	}
	for _, m := range mounts {
		if m.Required && !l.willProvide(m) && isMissing(m.Source) {
			key := "compose.volumes"
			if v.PatchSet != nil && v.PatchSet.Folder == m.Source {
				key = "patch-set.folder"
			}
			l.Refuse(v.Errorf(key, "%s does not exist", m.Source))
		}
	}
	slices.SortFunc(mounts, func(a, b docker.Mount) int { return len(b.Target) - len(a.Target) })
	paths := l.Engine().ModelPaths(l.Setup.Args)
	for _, flag := range slices.Sorted(maps.Keys(paths)) {
		l.Refuse(l.checkModelPath(flag, path.Clean(paths[flag]), mounts))
	}
}

// checkModelPath takes the mounts with the innermost first.
func (l *Launch) checkModelPath(flag, inner string, mounts []docker.Mount) error {
	for _, m := range mounts {
		if !strings.HasPrefix(inner+"/", m.Target+"/") {
			continue
		}
		onHost := filepath.Join(m.Source, strings.TrimPrefix(inner, m.Target))
		if m.Source == "" || l.willProvide(m) || !isMissing(onHost) {
			return nil
		}
		return l.Variant.Errorf("args."+flag, "%s names %s, which is %s on this machine and does not exist",
			flag, inner, onHost)
	}
	// An image brings templates of its own, but never a model.
	if !path.IsAbs(inner) || strings.Contains(flag, "template") {
		return nil
	}
	err := l.Variant.Errorf("args."+flag, "%s names %s, which is not mounted in the container", flag, inner)
	return remedy.Attach(err, `list it under "files:" as NAME: PATH, and write file:NAME in its place`)
}

// willProvide reports whether club makes or fetches a mount's source before the start.
func (l *Launch) willProvide(m docker.Mount) bool {
	toFetch := func(w Weights) bool { return w.Root == m.Source && !w.Present }
	return l.Patching.provides(m.Source) || slices.ContainsFunc(l.Weights, toFetch)
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, os.ErrNotExist)
}

// Below these, Docker's disk is too full for a boot's compile caches, and
// probably for a GPU image.
const (
	roomToBoot = 1 * units.GiB
	roomToPull = 30 * units.GiB
)

func (l *Launch) checkDockerDisk(rootDir string) {
	free, known := host.FreeDisk(rootDir)
	size := units.BytesSize(float64(free))
	switch {
	case !known:
	case free < roomToBoot:
		err := fmt.Errorf("the disk that holds %s has only %s free", rootDir, size)
		l.RefuseUnless(RuleDisk, remedy.Attach(err, "make room with: club prune, or: docker image prune -a"))
	case free < roomToPull && l.Image.ID == "" && len(l.Cards) > 0:
		l.Warn("the disk that holds %s has %s free, which may be too little for the image", rootDir, size)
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
