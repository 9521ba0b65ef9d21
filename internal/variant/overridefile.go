package variant

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"club/internal/host"
	"club/internal/remedy"
)

// overrideFile is override.yaml: one layer for every variant, and one each for
// named ones.
type overrideFile struct {
	all   []*node
	named mapping
}

func readOverride(configDir string) (overrideFile, error) {
	for _, file := range []string{"override.yaml", "override.yml"} {
		path := filepath.Join(configDir, file)
		data, err := host.ReadText(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return overrideFile{}, err
		}
		root, err := parseYAML(path, data, true)
		if err != nil {
			return overrideFile{}, err
		}
		return parseOverride(root, configDir)
	}
	return overrideFile{}, nil
}

func parseOverride(root *node, dir string) (overrideFile, error) {
	layer := shape(func(_ string, n *node) (*node, error) {
		n, err := tidyLayer(n, dir)
		if parent := n.get("extends"); parent != nil {
			return nil, remedy.Attach(parent.errorf("an override cannot change a variant's parent"),
				"write a variant of your own for that")
		}
		return n, err
	})
	var file overrideFile
	if section := root.get("variants"); section != nil {
		named, err := mapOf(word, layer).check("variants", section)
		if err != nil {
			return file, err
		}
		file.named, root = named.entries(), root.without("variants")
	}
	all, err := layer("", root)
	file.all = []*node{all}
	return file, err
}

// overrideLayers returns what override.yaml lays over the named variant.
func (r *Registry) overrideLayers(name string) ([]*node, error) {
	file, err := r.override()
	if err != nil {
		return nil, err
	}
	layers := file.all[:len(file.all):len(file.all)]
	for _, e := range file.named {
		if e.value != nil && (e.key == name || r.canonical(e.key) == name) {
			layers = append(layers, e.node)
		}
	}
	return layers, nil
}

func (r *Registry) canonical(ref string) string {
	if src := r.lookup(ref, nil); src != nil {
		return src.name
	}
	return ""
}

// OverrideErr says why override.yaml cannot be read, or is nil.
func (r *Registry) OverrideErr() error {
	_, err := r.override()
	return err
}

// Warnings lists the sections of override.yaml that name no variant.
func (r *Registry) Warnings() []string {
	file, _ := r.override()
	var warnings []string
	for _, e := range file.named {
		if _, err := r.find(e.key, nil); err != nil {
			warnings = append(warnings, e.errorf("%w", err).Error())
		}
	}
	return warnings
}

// keepingVolumes adds a variant's volumes to an override's, which would else
// replace them like any list. The override wins where both mount at one path.
func keepingVolumes(tree, layer *node) *node {
	added := layer.get("compose", "volumes")
	if len(added.items()) == 0 {
		return layer
	}
	target := func(volume *node) string { return volumeOf(volume.plain()).Target }
	kept := slices.DeleteFunc(slices.Clone(tree.get("compose", "volumes").items()), func(own *node) bool {
		return slices.ContainsFunc(added.items(), func(other *node) bool { return target(own) == target(other) })
	})
	return combine(layer, added.with(append(kept, added.items()...)).under("compose", "volumes"))
}
