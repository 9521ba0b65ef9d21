package weights

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"club/internal/remedy"
)

// locateOnHost finds a source at a path: a folder, a file, or a link to either.
func locateOnHost(at string, source Source) (Location, error) {
	absent := Location{Root: at, Rel: source.File}
	info, err := os.Stat(at)
	if errors.Is(err, fs.ErrNotExist) {
		return absent, danglingLink(at)
	}
	if err != nil {
		return Location{}, remedy.Attach(err, "check that the path is right and that you may read it")
	}
	if !info.IsDir() {
		return locateFile(at, source.SHA256)
	}
	folder, err := filepath.EvalSymlinks(at)
	if err != nil {
		return Location{}, err
	}
	names, err := filesIn(os.DirFS(folder))
	if err != nil {
		return Location{}, remedy.Attach(fmt.Errorf("read %s: %w", at, err),
			"name the model's own folder, and check that you may read it")
	}
	if source.File == "" {
		location := mountFor(folder)
		location.Present = len(names) > 0
		return location, nil
	}
	matches := filesCalled(source.File, names)
	switch len(matches) {
	case 0:
		return absent, nil
	case 1:
		return locateFile(filepath.Join(folder, matches[0]), source.SHA256)
	default:
		return Location{}, fileNotChosen(at, source.File, names)
	}
}

func locateFile(file, sha256 string) (Location, error) {
	target, err := followLinks(file)
	if err != nil {
		return Location{}, err
	}
	if err := checkPin(target, sha256); err != nil {
		return Location{}, remedy.Attach(err, "move that file away, or correct its sha256 in the variant")
	}
	location := mountFor(target)
	// One file is mounted alone, because its folder may be the user's home.
	if location.Rel == "" && len(partsOf(target)) > 1 {
		location.Root, location.Rel = filepath.Dir(target), filepath.Base(target)
	}
	location.Present = true
	return location, nil
}

// followLinks resolves a link to a file, but stops at a snapshot's entry: the
// blob behind it has lost its name and its sibling parts.
func followLinks(file string) (string, error) {
	if _, err := os.Stat(file); err != nil { // also rules out a loop
		return "", cmp.Or(danglingLink(file), err)
	}
	for {
		folder, base := filepath.Split(file)
		folder, err := filepath.EvalSymlinks(folder)
		if err != nil {
			return "", err
		}
		file = filepath.Join(folder, base)
		target, err := os.Readlink(file)
		if _, _, cached := snapshotOf(file); cached || err != nil {
			return file, nil //nolint:nilerr // Readlink fails on what is not a link
		}
		file = target
		if !filepath.IsAbs(target) {
			file = folder + "/" + target // Join would fold ".." before links are resolved
		}
	}
}

// danglingLink explains a path that leads nowhere because it is a link, and is nil for any other.
func danglingLink(at string) error {
	if target, err := os.Readlink(at); err == nil {
		return remedy.Attach(fmt.Errorf("%s is a link to %s, which is not there", at, target),
			"mount the disk it points to, or remove the link")
	}
	return nil
}

// missingOnHost explains why a source's own path is not Present.
func missingOnHost(source Source) error {
	const next = "mount its disk, or correct the path"
	names, err := filesIn(os.DirFS(source.Path))
	switch {
	case err != nil:
		return remedy.Attach(fmt.Errorf("%s does not exist", source.Path), next)
	case len(names) == 0:
		return remedy.Attach(fmt.Errorf("%s is empty", source.Path), next)
	}
	return fileNotChosen(source.Path, source.File, names)
}
