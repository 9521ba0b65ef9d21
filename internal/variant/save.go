package variant

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"club/internal/host"
	"club/internal/remedy"
)

// CheckName refuses what cannot name a variant. A name is never a path.
func CheckName(name string) error {
	if !validName.MatchString(name) || isYAML(name) {
		return remedy.Attach(fmt.Errorf("%.60q cannot be a variant's name", name),
			"use letters, digits, dots and dashes, as in my-agents")
	}
	return nil
}

// Draft resolves a file's text as if it were saved under a name.
func (r *Registry) Draft(name string, file []byte) (Variant, error) {
	if err := CheckName(name); err != nil {
		return Variant{}, err
	}
	return r.with(name, file).Plain(name)
}

func (r *Registry) with(name string, file []byte) *Registry {
	changed := *r
	changed.own = maps.Clone(r.own)
	changed.own[name] = newSource(name, r.pathFor(name), false, func() ([]byte, error) { return file, nil })
	changed.index()
	return &changed
}

func (r *Registry) pathFor(name string) string {
	if existing := r.own[name]; existing != nil {
		return existing.path
	}
	return filepath.Join(r.ownDir, name+".yaml")
}

// Save writes a valid variant into the user's folder, and returns its path.
// Without force, the name must be new.
func (r *Registry) Save(name string, file []byte, force bool) (string, error) {
	if _, err := r.Draft(name, file); err != nil {
		return "", err
	}
	path := r.pathFor(name)
	if taken := r.lookup(name, nil); taken != nil && !force {
		return "", remedy.Attach(fmt.Errorf("the name %s is taken by %s", name, taken.path),
			"choose another name, or add --force to take its place")
	}
	if _, err := os.Lstat(path); !force && !errors.Is(err, fs.ErrNotExist) {
		return "", remedy.Attach(fmt.Errorf("%s is in the way", path), "choose another name")
	}
	if err := host.SaveFile(path, file, 0o644); err != nil {
		return "", err
	}
	r.own = r.with(name, file).own
	r.index()
	return path, nil
}

// Path returns the file of one of the user's variants, even of a broken one.
func (r *Registry) Path(ref string) (string, error) {
	src, err := r.find(ref, nil)
	if err != nil {
		return "", err
	}
	if src.builtIn {
		return "", remedy.Attach(fmt.Errorf("%s is built in, so it has no file here", src.name),
			"make one of your own with: club new my-%s --from %[1]s", src.name)
	}
	return src.path, nil
}
