package variant

import (
	"cmp"
	"slices"

	"github.com/compose-spec/compose-go/v2/types"
)

// A synonym is an engine flag or a Compose key that means a key of the variant.
type synonym struct{ section, key, means string }

func synonyms() []synonym {
	all := []synonym{{"args", "model", "model"}, {"args", "port", "port"}, {"args", "image", "image"}}
	for _, e := range engines {
		all = append(all, synonym{"args", e.NameFlag, "served-name"})
	}
	return append(all,
		synonym{"compose", "image", "image"},
		synonym{"compose", "container_name", "container"},
		synonym{"compose", "environment", "env"},
	)
}

// hoist moves each synonym's value to the variant's own key. Each fact then has one
// place, and precedence and the gate see what the engine will.
func hoist(layer *node) (*node, error) {
	for _, synonym := range synonyms() {
		value := layer.get(synonym.section, synonym.key)
		if value == nil {
			continue
		}
		value, err := fields[synonym.means].check(synonym.key, value)
		if err != nil {
			return nil, err
		}
		rest := layer.get(synonym.section).without(synonym.key)
		layer = combine(layer.replacing(synonym.section, rest), value.under(synonym.means))
	}
	return hoistPort(layer)
}

func hoistPort(layer *node) (*node, error) {
	ports := layer.get("compose", "ports")
	for i, item := range ports.items() {
		published, bind := publishedEnginePort(item)
		if published == "" {
			continue
		}
		keys := mapping{{"port", item.with(published)}, {"bind", item.with(bind)}}
		endpoint, err := variantFields(wholeFile, item.with(keys))
		if err != nil {
			return nil, err
		}
		others := ports.with(slices.Delete(slices.Clone(ports.items()), i, i+1))
		return combine(combine(layer, others.under("compose", "ports")), endpoint), nil
	}
	return layer, nil
}

// publishedEnginePort reads one item of a Compose "ports" list. The port is
// "" unless the item publishes the engine.
func publishedEnginePort(item *node) (port, bind string) {
	short := item.text()
	if item.get("target") != nil {
		short = item.get("published").text() + ":" + item.get("target").text()
		bind = item.get("host_ip").text()
	}
	configs, err := types.ParsePortConfig(short)
	if err != nil || len(configs) != 1 || !IsEnginePort(int(configs[0].Target)) {
		return "", ""
	}
	return configs[0].Published, cmp.Or(bind, configs[0].HostIP, "0.0.0.0")
}
