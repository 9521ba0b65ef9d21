package variant

import (
	"reflect"
	"slices"
	"strings"

	"github.com/compose-spec/compose-go/v2/types"

	"club/internal/host"
	"club/internal/remedy"
)

// LabelPrefix starts the container labels that club keeps its state in.
const LabelPrefix = "club."

var serviceKeys = func() []string {
	var keys []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[types.ServiceConfig]()) {
		if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); len(key) > 1 && key[0] != '#' {
			keys = append(keys, key)
		}
	}
	return keys
}()

// composeService checks the names under "compose", and brings those with two
// spellings to one. Their values are compose-go's to judge.
var composeService = eachEntry(func(path string, e entry) (entry, error) {
	key := strings.ReplaceAll(e.key, "-", "_")
	if !slices.Contains(serviceKeys, key) {
		return e, e.errorf("unknown Compose key %.60q%s", e.key, remedy.DidYouMean(key, serviceKeys))
	}
	tidy, ok := map[string]shape{
		"labels":      pairs(labelName),
		"environment": pairs(envName),
		"networks":    networks,
		"volumes":     listOf(unchanged),
		"ports":       listOf(unchanged),
	}[key]
	if !ok {
		tidy = unchanged
	}
	value, err := tidy.check(path+"."+key, e.node)
	return entry{key, value}, err
})

func unchanged(_ string, n *node) (*node, error) { return n, nil }

// IsReservedLabel reports whether a label is club's or Compose's own.
func IsReservedLabel(name string) bool {
	return strings.HasPrefix(name, LabelPrefix) || strings.HasPrefix(name, "com.docker.compose.")
}

func labelName(key string, n *node) (*node, error) {
	if label := strings.TrimSpace(n.text()); IsReservedLabel(label) {
		return nil, n.errorf("the label %q is reserved: club finds its containers by such labels", label)
	}
	return word(key, n)
}

// networks becomes a map, where an empty entry means "join" and not "remove".
func networks(key string, n *node) (*node, error) {
	joined := slices.Clone(n.entries())
	if joined == nil {
		names, err := listOf(name)(key, n)
		if err != nil {
			return nil, err
		}
		for _, network := range names.items() {
			joined = append(joined, entry{network.text(), network.with(nil)})
		}
	}
	for i, e := range joined {
		if e.value == nil {
			joined[i].node = e.with(mapping{})
		}
	}
	return n.with(joined), nil
}

// anchorPaths makes a layer's host paths absolute, so that the rendered file
// works from any folder.
func anchorPaths(layer *node, dir string) *node {
	abs := func(n *node) *node {
		if text, ok := n.value.(string); ok && (strings.HasPrefix(text, ".") || strings.HasPrefix(text, "~")) {
			path, rest, hasRest := strings.Cut(text, ":")
			path = host.AbsPath(path, dir)
			if hasRest {
				path += ":" + rest
			}
			return n.with(path)
		}
		return n
	}
	if model := layer.get("model"); model != nil {
		layer = combine(layer, abs(model).under("model"))
	}
	for _, key := range [][]string{{"patch-set", "folder"}, {"cache-dir"}} {
		if folder := layer.get(key...); folder.text() != "" {
			layer = combine(layer, folder.with(host.AbsPath(folder.text(), dir)).under(key...))
		}
	}
	for _, e := range layer.get("files").entries() {
		if model := e.get("model"); model != nil {
			layer = combine(layer, abs(model).under("files", e.key, "model"))
		}
	}
	volumes := layer.get("compose", "volumes")
	items := slices.Clone(volumes.items())
	for i, item := range items {
		if source := item.get("source"); source != nil {
			items[i] = combine(item, abs(source).under("source"))
		} else {
			items[i] = abs(item)
		}
	}
	if items == nil {
		return layer
	}
	return combine(layer, volumes.with(items).under("compose", "volumes"))
}

// MountsAt reports whether one of the variant's own volumes is at a path in the container.
func (v Variant) MountsAt(target string) bool {
	return slices.ContainsFunc(v.Volumes(), func(own types.ServiceVolumeConfig) bool { return own.Target == target })
}
