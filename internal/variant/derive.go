package variant

import (
	"cmp"
	"slices"
	"strings"

	"club/internal/variant/settings"
)

// Derive returns the file of a new variant: from, with the overrides made its own.
func (r *Registry) Derive(name, description, from string, o Overrides) ([]byte, error) {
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
		parent, err = r.parentOf(src)
		return Encode(v, parent), err
	}
	v.Name, v.Container, v.Aliases, v.Status, v.Measured = name, "club-"+name, nil, "", nil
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
	if len(o.Set) == 0 {
		return "Based on " + parent
	}
	return parent + " with " + strings.Join(o.Set, ", ")
}
