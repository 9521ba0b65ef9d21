package switcher

import (
	"fmt"
	"os"
	"path"
	"time"

	"club/internal/launch"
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
