package launch

import (
	"slices"

	"club/internal/variant"
)

// machineSettings are those that concern no one variant.
var machineSettings = []string{
	"MODEL_DIR", "HF_TOKEN", "HF_ENDPOINT", "HF_HOME", "HF_HUB_CACHE", "READY_TIMEOUT", "CLUB_HOST", GPURuntimeSetting,
}

// warnings tell of lines in the user's files that have no effect, or not the one meant.
func (p *Planner) warnings() []string {
	known := slices.Concat(machineSettings, variant.SettingNames())
	return slices.Concat(p.Registry.Warnings(), p.Settings.Warnings(), p.Settings.Misspelled(known))
}
