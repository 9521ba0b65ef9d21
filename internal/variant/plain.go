package variant

import (
	"maps"
	"slices"

	"club/internal/variant/settings"
)

// Bare returns the registry as another machine would see its files: without
// override.yaml, and with no value needed for a secret.
func (r *Registry) Bare() *Registry {
	bare := *r
	bare.bare, bare.override = true, func() (overrideFile, error) { return overrideFile{}, nil }
	return &bare
}

// Plain returns a variant as its files alone define it.
func (r *Registry) Plain(ref string) (Variant, error) {
	return r.Bare().Resolve(ref, settings.Settings{}, Overrides{})
}

// AllPlain returns every variant that can be read. They are shared, and must not be changed.
func (r *Registry) AllPlain() []Variant { return r.plain() }

// BuiltInNames returns the names of the variants that ship with club, sorted.
func (r *Registry) BuiltInNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.builtIn)), isParent)
}

// BuiltIn returns a variant as it ships, even if the user has one of that name.
func (r *Registry) BuiltIn(name string) (Variant, error) {
	shipped := r.Bare()
	shipped.own = nil
	shipped.index()
	return shipped.Plain(name)
}

// BuiltInAncestor returns the nearest built-in variant among ref's parents.
func (r *Registry) BuiltInAncestor(ref string) (Variant, bool) {
	src, err := r.find(ref, nil)
	for i := 0; err == nil && i < MaxParents; i++ {
		layer, _ := src.load() // a file that cannot be read has no parent
		src, err = r.find(layer.get("extends").text(), src)
		if err == nil && src.builtIn {
			v, err := r.BuiltIn(src.name)
			return v, err == nil
		}
	}
	return Variant{}, false
}
