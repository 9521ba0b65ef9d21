package patch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"club/internal/host"
	"club/internal/remedy"
)

const (
	manifestName = "patch.yaml"
	seeAll       = "see them all with: club patch list"
)

// Catalog holds the built-in patches and the user's own, which win. A manifest
// is read when it is needed, so a broken one stops only what uses it.
type Catalog struct {
	loaders map[string]func() (Patch, error)
}

// Open lists the patches in builtIn and in configDir's patches folder.
func Open(builtIn fs.FS, configDir string) (*Catalog, error) {
	c := &Catalog{loaders: map[string]func() (Patch, error){}}
	shipped, err := fs.Glob(builtIn, "*/"+manifestName)
	for _, file := range shipped {
		c.add(file, true, func() ([]byte, error) { return fs.ReadFile(builtIn, file) })
	}
	ownDir := filepath.Join(configDir, "patches")
	own, ownErr := fs.Glob(os.DirFS(ownDir), "*/patch.y*ml")
	for _, file := range own {
		file = filepath.Join(ownDir, file)
		c.add(file, false, func() ([]byte, error) { return host.ReadText(file) })
	}
	return c, errors.Join(err, ownErr)
}

func (c *Catalog) add(file string, builtIn bool, read func() ([]byte, error)) {
	c.loaders[path.Base(path.Dir(file))] = func() (Patch, error) {
		data, err := read()
		if err != nil {
			return Patch{}, err
		}
		p, err := parse(file, data)
		p.BuiltIn = builtIn
		return p, err
	}
}

// Names returns every patch's name, sorted.
func (c *Catalog) Names() []string { return slices.Sorted(maps.Keys(c.loaders)) }

// Get returns a patch by its name.
func (c *Catalog) Get(name string) (Patch, error) {
	load, found := c.loaders[name]
	if !found {
		err := fmt.Errorf("there is no patch named %.60q%s", name, remedy.DidYouMean(name, c.Names()))
		return Patch{}, remedy.Attach(err, seeAll)
	}
	return load()
}

// All returns every patch that can be read, and why the others cannot.
func (c *Catalog) All() (all []Patch, broken []error) {
	for _, name := range c.Names() {
		p, err := c.Get(name)
		if err != nil {
			broken = append(broken, err)
			continue
		}
		all = append(all, p)
	}
	return all, broken
}

// Select returns the named patches, each once, if they have all that they require.
func (c *Catalog) Select(names []string) ([]Patch, error) {
	var selected []Patch
	for i, name := range names {
		p, err := c.Get(name)
		if err != nil {
			return nil, err
		}
		for _, other := range p.Requires {
			if !slices.Contains(names, other) {
				return nil, remedy.Attach(fmt.Errorf("the patch %s must go with %s", name, other),
					"name both, or neither")
			}
		}
		if slices.Index(names, name) == i {
			selected = append(selected, p)
		}
	}
	return selected, nil
}
