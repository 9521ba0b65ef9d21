package kube

import (
	_ "embed"
	"encoding/json"
	"fmt"
)

const (
	configDir   = "/etc/club"
	variantFile = configDir + "/variant.yaml"
	// maxConfig is the most that a ConfigMap holds.
	maxConfig = 1 << 20
)

var (
	//go:embed link-weights.sh
	linkScript string
	//go:embed apply_edits.py
	editScript string
)

func (r release) configVolume() object {
	return object{"name": "config", "configMap": object{"name": r.configName}}
}

func configMount() object { return object{"name": "config", "mountPath": configDir, "readOnly": true} }

// files returns the content of the ConfigMap.
func (r release) files() (map[string]string, error) {
	// What club needs in the cluster to fetch and to judge. JSON is YAML too.
	v := r.Variant
	described := object{
		"description": "What club fetches and verifies", "engine": v.Engine, "image": v.Image, "model": v.Model,
		"served-name": v.ServedNames, "port": v.Port, "gpus": object{"count": v.GPUs.Count}, "verify": v.Verify,
	}
	if v.ModelFile != "" {
		described["model-file"] = v.ModelFile
	}
	if v.Task != "" {
		described["task"] = v.Task
	}
	if len(v.Files) > 0 {
		described["files"] = v.Files
	}
	if len(v.Args) > 0 {
		described["args"] = v.Args
	}
	files := map[string]string{"variant.yaml": asJSON(described), "link-weights.sh": linkScript}
	if len(r.Patching.Patches) > 0 {
		edits, err := r.edits()
		if err != nil {
			return nil, err
		}
		files["edits.json"], files["apply_edits.py"] = asJSON(edits), editScript
	}
	size := 0
	for _, content := range files {
		size += len(content)
	}
	if size > maxConfig {
		return nil, fmt.Errorf("the arguments and patches of %s take %d bytes, and a ConfigMap holds %d",
			v.Name, size, maxConfig)
	}
	return files, nil
}

func (r release) edits() ([]object, error) {
	var edits []object
	version := r.EngineVersion()
	for _, p := range r.Patching.Patches {
		before := len(edits)
		for _, e := range p.Edits {
			if e.Versions.Holds(version) {
				edit := object{"patch": p.Name, "file": e.File, "find": e.Find, "replace": e.Replacement()}
				edits = append(edits, edit)
			}
		}
		if len(edits) == before {
			return nil, r.Variant.Errorf("patches", "none of the edits of %s is for %s %s",
				p.Name, r.Engine().Title, version)
		}
	}
	return edits, nil
}

func asJSON(value any) string {
	data, _ := json.MarshalIndent(value, "", "  ") // all of it was read from YAML
	return string(data) + "\n"
}
