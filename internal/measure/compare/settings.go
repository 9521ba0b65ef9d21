package compare

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"club/internal/doctor/redact"
	"club/internal/measure/results"
	"club/internal/variant"
)

// Settings are a run's values, by dotted key, wherever the runs differ. A value is
// nil if only other runs set it.
type Settings map[string]*string

// hidden stands for a value that is not shown, as it does in a redacted text.
const hidden = "[hidden]"

var (
	// sections are the parts of a variant that can change its figures.
	sections = []string{
		"engine", "task", "image", "model", "model-file", "model-dir", "files",
		"gpus", "args", "env", "patches", "patch-set", "compose",
	}
	// resources are the Compose keys whose values are shown. Others can hold private names in any form.
	resources = []string{"cpus", "cpuset", "ipc", "mem_limit", "shm_size", "ulimits"}
)

// differingSettings has an entry for each run. It is empty for a server that club did
// not start, whose settings are unknown.
func differingSettings(runs []results.Run) []Settings {
	known := map[int]map[string]string{}
	for i, run := range runs {
		if run.Variant != nil {
			known[i] = settingsOf(run)
		}
	}
	all, keys := make([]Settings, len(runs)), differingKeys(slices.Collect(maps.Values(known)))
	for i, values := range known {
		all[i] = Settings{}
		for key := range keys {
			all[i][key] = nil
			if value, set := values[key]; set {
				all[i][key] = new(withoutSecret(key, value))
			}
		}
	}
	return all
}

func differingKeys(runs []map[string]string) map[string]bool {
	keys := map[string]bool{}
	for _, run := range runs {
		for _, other := range runs {
			for key, value := range run {
				if theirs, set := other[key]; !set || theirs != value {
					keys[key] = true
				}
			}
		}
	}
	return keys
}

func settingsOf(run results.Run) map[string]string {
	var file map[string]any
	data, _ := json.Marshal(run.Variant) // it came from JSON
	_ = variant.DecodeJSON(data, &file)
	values := map[string]string{}
	if run.Link != "" {
		values["link"] = string(run.Link)
	}
	for _, section := range sections {
		addLeaves(values, "", file, section)
	}
	return values
}

// addLeaves adds the value at a key of a tree, or each value below it.
func addLeaves(values map[string]string, prefix string, tree variant.Args, key string) {
	object := tree.Object(key)
	switch {
	case len(object) > 0 && !isPrivate(prefix+key):
		for child := range object {
			addLeaves(values, prefix+key+".", object, child)
		}
	case tree[key] != nil:
		values[prefix+key] = tree.Text(key)
	}
}

// isPrivate reports whether nothing at or below a key may be shown. It does not rely on
// club's having stored only references to secrets, since a file may come from anyone.
func isPrivate(key string) bool {
	path := strings.Split(strings.ReplaceAll(key, "-", "_"), ".")
	if path[0] == "compose" && len(path) > 1 {
		return !slices.Contains(resources, path[1])
	}
	return slices.ContainsFunc(path, variant.IsSecret)
}

func withoutSecret(key, value string) string {
	if isPrivate(key) {
		return hidden
	}
	// Paths and addresses stay until the comparison is exported, but not beside a token or password.
	redacted := redact.Redactor{}.Text(value)
	if strings.Contains(redacted, hidden) {
		return redacted
	}
	return value
}

// Phrases gives KEY=VALUE for each value, with flags as for --set, and then the keys that have none.
func (s Settings) Phrases() []string {
	var phrases, unset []string
	for _, key := range slices.Sorted(maps.Keys(s)) {
		name := strings.TrimPrefix(key, "args.")
		if s[key] == nil {
			unset = append(unset, name)
		} else {
			phrases = append(phrases, name+"="+*s[key])
		}
	}
	if len(unset) > 0 {
		phrases = append(phrases, "not set: "+strings.Join(unset, ", "))
	}
	return phrases
}

func (s Settings) String() string { return strings.Join(s.Phrases(), ", ") }
