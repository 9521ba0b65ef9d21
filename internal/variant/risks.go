package variant

import (
	"fmt"
	"strings"

	composeformat "github.com/compose-spec/compose-go/v2/format"
	"github.com/compose-spec/compose-go/v2/types"
)

// volumeOf reads one item of compose.volumes, as far as it can. Loading the
// rendered file reports what it cannot.
func volumeOf(item any) (volume types.ServiceVolumeConfig) {
	switch item := item.(type) {
	case string:
		volume, _ = composeformat.ParseVolume(item)
	case map[string]any:
		volume.Type, _ = item["type"].(string)
		volume.Source, _ = item["source"].(string)
		volume.Target, _ = item["target"].(string)
	}
	return volume
}

// Volumes returns the variant's own mounts.
func (v Variant) Volumes() (volumes []types.ServiceVolumeConfig) {
	items, _ := v.Compose["volumes"].([]any)
	for _, item := range items {
		volumes = append(volumes, volumeOf(item))
	}
	return volumes
}

// Risk is a way in which a variant reaches past its container, or runs more
// than its engine.
type Risk struct{ Key, What string }

// riskyKeys are a risk with any value but false.
var riskyKeys = []Risk{
	{"privileged", "asks for privileged mode, which gives it this whole machine"},
	{"entrypoint", "runs an entrypoint of its own"},
	{"cap_add", "asks for further capabilities"},
	{"security_opt", "changes the container's confinement"},
	{"devices", "asks for devices of this machine"},
	{"device_cgroup_rules", "asks for devices of this machine"},
	{"pid", "shares processes with this machine or another container"},
}

// Risks lists what someone should know before running another person's variant.
func (v Variant) Risks() (risks []Risk) {
	add := func(key, format string, args ...any) { risks = append(risks, Risk{key, fmt.Sprintf(format, args...)}) }
	for _, risk := range riskyKeys {
		if value, set := v.Compose[risk.Key]; set && Text(value) != "false" {
			add("compose."+risk.Key, "%s (%s: %.200s)", risk.What, risk.Key, Text(value))
		}
	}
	if v.Compose["network_mode"] == "host" {
		add("compose.network_mode", "uses this machine's network directly")
	}
	for _, volume := range v.Volumes() {
		switch {
		case volume.Type != types.VolumeTypeBind:
		case strings.HasSuffix(volume.Source, "docker.sock"):
			add("compose.volumes", "mounts the Docker socket, which gives it this whole machine")
		default:
			add("compose.volumes", "mounts the host folder %s", volume.Source)
		}
	}
	if set := v.PatchSet; set != nil {
		add("patch-set", "runs a command of its own from %s: %.200s", set.Folder, set.Command)
	}
	return risks
}
