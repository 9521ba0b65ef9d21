package variant

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"

	"club/internal/remedy"
)

// Own is one of the user's variant files, which may be broken.
type Own struct {
	Name, Path string
	// Children are the variants that extend it.
	Children []string
	// HidesBuiltIn is whether it takes the place of one that ships with club.
	HidesBuiltIn bool
}

// OwnNames returns the names of the files in the user's folder, sorted.
func (r *Registry) OwnNames() []string { return slices.Sorted(maps.Keys(r.own)) }

// Own finds the file in the user's folder that ref means.
func (r *Registry) Own(ref string) (Own, error) {
	src, err := r.own[ref], error(nil)
	if src == nil {
		src, err = r.find(ref, nil)
	}
	if err != nil {
		return Own{}, err
	}
	if src.builtIn {
		return Own{}, remedy.Attach(fmt.Errorf("%s is built in, and not one of your own", src.name),
			"it takes no room until it is started; to free a disk, see: club prune")
	}
	if listed := r.own[src.name]; listed == nil || listed.path != src.path {
		return Own{}, remedy.Attach(fmt.Errorf("%s is not one of the variants in %s", src.path, r.ownDir),
			"give a name from: club list")
	}
	own := Own{Name: src.name, Path: src.path, HidesBuiltIn: r.builtIn[src.name] != nil}
	for _, name := range r.OwnNames() {
		if parent := r.parent(r.own[name]); parent != nil && parent.path == src.path && name != src.name {
			own.Children = append(own.Children, name)
		}
	}
	return own, nil
}

// SetAside gives the file a name that no variant has, and returns its new path.
func (o Own) SetAside() (string, error) {
	kept := o.Path + ".removed"
	for n := 2; ; n++ {
		if _, err := os.Lstat(kept); err != nil {
			return kept, os.Rename(o.Path, kept)
		}
		kept = o.Path + ".removed-" + strconv.Itoa(n)
	}
}
