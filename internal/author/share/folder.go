package share

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"club/internal/host"
	"club/internal/remedy"
)

const anotherFolder = "name another folder with --output"

type file struct{ path, text string }

// writeFolder writes files into dir. Even with force, it replaces none of the
// user's sources, and removes nothing.
func writeFolder(dir string, files []file, sources []string, force bool) error {
	for _, f := range files {
		if target := filepath.Join(dir, f.path); slices.ContainsFunc(sources, func(source string) bool { return sameFile(source, target) }) {
			return remedy.Attach(fmt.Errorf("%s is your own variant, which the shared one would replace", target), anotherFolder)
		}
	}
	switch entries, err := os.ReadDir(dir); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return remedy.Attach(err, anotherFolder)
	case len(entries) > 0 && !force:
		return remedy.Attach(fmt.Errorf("%s exists already", dir), anotherFolder+", or add --force to write into it")
	}
	for _, f := range files {
		target := filepath.Join(dir, f.path)
		if err := host.SaveFile(target, []byte(f.text), 0o644); err != nil {
			return remedy.Attach(err, anotherFolder)
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}
