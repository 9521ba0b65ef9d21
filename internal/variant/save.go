package variant

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"club/internal/host"
	"club/internal/remedy"
	"club/internal/variant/settings"
)

// Derive returns the file of a new variant: from, with the overrides made its own.
func (r *Registry) Derive(name, description, from string, o Overrides, measured ...Measurement) ([]byte, error) {
	src, err := r.find(from, nil)
	if err != nil {
		return nil, err
	}
	o.Env = slices.Clone(o.Env)
	for i, pair := range o.Env {
		// The file refers to a secret, and never holds it.
		if key, _, _ := strings.Cut(pair, "="); IsSecret(key) {
			o.Env[i] = key + "=${" + key + "}"
		}
	}
	v, err := r.Bare().Resolve(from, settings.Settings{}, o)
	if err != nil {
		return nil, err
	}
	parent, _ := r.Plain(from) // it has just resolved
	if IsPath(from) {
		parent.Name = src.path
	}
	if own := r.own[name]; own != nil && own.path == src.path {
		// Saved over itself, it keeps its parent and what it says of itself.
		v.Description = cmp.Or(description, v.Description)
		if measured != nil {
			v.Measured = measured
		}
		parent, err = r.parentOf(src)
		return Encode(v, parent), err
	}
	v.Name, v.Container, v.Aliases, v.Status, v.Measured = name, "club-"+name, nil, "", measured
	v.Description = cmp.Or(description, describe(src.name, o))
	return Encode(v, parent), nil
}

func (r *Registry) parentOf(src *source) (Variant, error) {
	layer, _ := src.load() // it has just resolved
	extends := layer.get("extends").text()
	if extends == "" {
		return Variant{}, nil
	}
	parentSource, err := r.find(extends, src)
	if err != nil {
		return Variant{}, err
	}
	parent, err := r.Bare().resolve(parentSource, settings.Settings{}, Overrides{})
	parent.Name = extends
	return parent, err
}

func describe(parent string, o Overrides) string {
	changes := o.Set
	if o.Image != "" {
		changes = append([]string{o.Image}, changes...)
	}
	if len(changes) == 0 {
		return "Based on " + parent
	}
	return parent + " with " + strings.Join(changes, ", ")
}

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
	return r.With(name, file).Plain(name)
}

// With returns the registry as it would be with a file saved under a name.
func (r *Registry) With(name string, file []byte) *Registry {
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

// CheckFree refuses a name that nothing can be saved under. Without force, it must be new.
func (r *Registry) CheckFree(name string, force bool) error {
	if err := CheckName(name); err != nil || force {
		return err
	}
	if taken := r.lookup(name, nil); taken != nil {
		return remedy.Attach(fmt.Errorf("the name %s is taken by %s", name, taken.path),
			"choose another name, or add --force to take its place")
	}
	path := r.pathFor(name)
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return remedy.Attach(fmt.Errorf("%s is in the way", path), "choose another name")
	}
	return nil
}

// Save writes a valid variant into the user's folder, and returns its path.
func (r *Registry) Save(name string, file []byte, force bool) (string, error) {
	if _, err := r.Draft(name, file); err != nil {
		return "", err
	}
	if err := r.CheckFree(name, force); err != nil {
		return "", err
	}
	path := r.pathFor(name)
	if err := host.SaveFile(path, file, 0o644); err != nil {
		return "", err
	}
	r.own = r.With(name, file).own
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
