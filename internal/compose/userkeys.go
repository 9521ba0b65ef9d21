package compose

import (
	"maps"
	"slices"

	"github.com/compose-spec/compose-go/v2/types"

	"club/internal/variant"
)

// withUserKeys merges a variant's "compose" keys into the service, last.
func withUserKeys(service section, user map[string]any) section {
	for _, key := range slices.Sorted(maps.Keys(user)) {
		value := user[key]
		if key == "networks" {
			value = mergeValues(map[string]any{"default": map[string]any{}}, value)
		}
		i := slices.IndexFunc(service, func(f field) bool { return f.key == key })
		if i < 0 {
			// The labels stay at the end: club's own are long and not for reading.
			service = slices.Insert(service, len(service)-1, field{key, value})
			continue
		}
		ours, isList := service[i].value.([]any)
		theirs, ok := value.([]any)
		if ok && isList && key != "command" {
			service[i].value = slices.Concat(ours, theirs)
		} else {
			service[i].value = mergeValues(service[i].value, value)
		}
	}
	return service
}

func mergeValues(ours, theirs any) any {
	base, baseIsMap := ours.(map[string]any)
	over, overIsMap := theirs.(map[string]any)
	if !baseIsMap || !overIsMap {
		return theirs
	}
	merged := maps.Clone(base)
	for key, value := range over {
		merged[key] = mergeValues(base[key], value)
	}
	return merged
}

var external = section{{"external", true}}

// externalNetworks declares the networks that the user joins the service to.
func externalNetworks(service section) map[string]any {
	declared := map[string]any{}
	for _, f := range service {
		if joined, ok := f.value.(map[string]any); ok && f.key == "networks" {
			for name := range joined {
				declared[name] = external
			}
		}
	}
	delete(declared, "default")
	return declared
}

// externalVolumes declares the named volumes that the user mounts.
func externalVolumes(v variant.Variant) map[string]any {
	declared := map[string]any{}
	for _, volume := range v.Volumes() {
		if volume.Type == types.VolumeTypeVolume && volume.Source != "" {
			declared[volume.Source] = external
		}
	}
	return declared
}
