package switcher

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"

	"club/internal/launch"
	"club/internal/patch"
)

// weights names the model that a container has loaded, or is "" if that cannot be told. Other weights
// may be saved under an old name, so its folder and the time of its files count too.
func (c server) weights() string {
	folder := c.modelFolder()
	saved := lastSaved(folder)
	if !c.identified || saved.After(c.Started) {
		return ""
	}
	model := path.Join(c.identity.Variant.Model, c.identity.Variant.ModelFile)
	return fmt.Sprintf("%s in %s, saved %s", model, folder, saved.UTC().Format(time.RFC3339Nano))
}

// modelFolder is what the host mounts for the model, which is the first path on every engine's command line.
func (c server) modelFolder() string {
	for _, word := range c.Args {
		if mount, _ := launch.MountOf(c.Mounts, word); mount != nil {
			return mount.Source
		}
	}
	return ""
}

// lastSaved is when a file, or a folder or anything right in it, last changed.
func lastSaved(name string) (newest time.Time) {
	paths := []string{name}
	entries, _ := os.ReadDir(name) // a file has none
	for _, entry := range entries {
		paths = append(paths, path.Join(name, entry.Name()))
	}
	for _, file := range paths {
		if info, err := os.Stat(file); err == nil && info.ModTime().After(newest) {
			newest = info.ModTime()
		}
	}
	return newest
}

var pathInArgument = regexp.MustCompile(`/[^"]+`)

// filesRead lists what a container mounts read-only. Of a mount that its arguments point into, such
// as a cache of many models, only those parts count.
func (c server) filesRead() (files []string) {
	named := map[string][]string{}
	for _, word := range c.Args {
		for _, inner := range pathInArgument.FindAllString(word, -1) {
			if mount, onHost := launch.MountOf(c.Mounts, inner); onHost != "" {
				named[mount.Target] = append(named[mount.Target], onHost)
			}
		}
	}
	for _, mount := range c.Mounts {
		// A patched file is named after its content, and may be written again.
		isPatch := func(file patch.File) bool { return file.Target == mount.Target }
		switch {
		case mount.Source == "" || !mount.ReadOnly || slices.ContainsFunc(c.identity.PatchedFiles, isPatch):
		case named[mount.Target] != nil:
			files = append(files, named[mount.Target]...)
		default:
			files = append(files, mount.Source)
		}
	}
	return files
}

// changedSince goes by the time of the last change of any kind, since a copy can keep its date.
func changedSince(root string, since time.Time) (changed string) {
	const mostFiles = 10_000 // far more than a model has
	seen := 0
	target, err := filepath.EvalSymlinks(root)
	if err != nil {
		return root
	}
	_ = filepath.WalkDir(target, func(path string, _ fs.DirEntry, _ error) error { // it fails in no other way
		var file syscall.Stat_t
		if syscall.Stat(path, &file) == nil && time.Unix(file.Ctim.Unix()).After(since) {
			changed = path
		}
		seen++
		if changed != "" || seen == mostFiles {
			return fs.SkipAll
		}
		return nil
	})
	return changed
}
