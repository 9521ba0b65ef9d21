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
		target := filepath.Join(dir, f.path)
		if slices.ContainsFunc(sources, func(source string) bool { return sameFile(source, target) }) {
			err := fmt.Errorf("%s is your own variant, which the shared one would replace", target)
			return remedy.Attach(err, anotherFolder)
		}
	}
	entries, err := os.ReadDir(dir)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return remedy.Attach(err, anotherFolder)
	case len(entries) > 0 && !force:
		return remedy.Attach(fmt.Errorf("%s exists already", dir), anotherFolder+", or add --force to write into it")
	}
	for _, f := range files {
		if err := host.SaveFile(filepath.Join(dir, f.path), []byte(f.text), 0o644); err != nil {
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
