package variant

import (
	"slices"
	"strings"

	"club/internal/variant/settings"
)

// Setting is a name from the environment or .env that changes a variant.
type Setting struct {
	Name string
	Key  string // dotted
	// CountsDrafts marks the depth in a drafter's flag. It adds no drafter to a
	// variant, and 0 removes the one that it has.
	CountsDrafts bool
}

// commonSettings are for every engine. They have the names that club-3090's scripts use.
var commonSettings = []Setting{
	{Name: "PORT", Key: "port"},
	{Name: "BIND_HOST", Key: "bind"},
	{Name: "NVLINK_MODE", Key: "gpus.link-mode"},
	{Name: "NVIDIA_VISIBLE_DEVICES", Key: "gpus.cards"},
}

func allSettings() []Setting {
	all := slices.Clone(commonSettings)
	for _, e := range engines {
		all = append(all, e.Settings...)
	}
	return all
}

// settingLayers returns the settings that concern a variant, as layers.
func settingLayers(tree *node, s settings.Settings) ([]*node, error) {
	var layers []*node
	for _, setting := range slices.Concat(commonSettings, engineOf(tree).Settings) {
		value, found := s.Lookup(setting.Name)
		if !found {
			continue
		}
		layer, err := setting.layer(tree, &node{value: value.Text, origin: value.Origin(), outside: true})
		if err != nil {
			return nil, err
		}
		layers = append(layers, layer)
	}
	if key, found := s.Lookup(APIKey); found {
		layers = append(layers, (&node{value: key.Text, origin: key.Origin(), outside: true}).under("env", APIKey))
	}
	return layers, nil
}

func (s Setting) layer(tree, n *node) (*node, error) {
	if number, ok := asNumber(n.text()); ok {
		n = n.with(number)
	}
	keys := strings.Split(s.Key, ".")
	if s.CountsDrafts {
		drafter := keys[:len(keys)-1]
		depth, err := whole(0, 64)("the number of drafts", n)
		switch {
		case err != nil:
			return nil, err
		case tree.get(drafter...) == nil:
			return n.with(mapping{}), nil
		case depth.text() == "0":
			return n.with(nil).under(drafter...), nil
		}
		n = depth
	}
	return tidyLayer(n.under(keys...), "")
}

// SettingNames lists the settings that change a variant.
func SettingNames() []string {
	names := []string{APIKey}
	for _, setting := range allSettings() {
		names = append(names, setting.Name)
	}
	return names
}
