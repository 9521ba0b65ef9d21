package docker

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/system"
	"github.com/docker/docker/api/types/versions"
	"go.yaml.in/yaml/v3"
)

const cdiKind = "nvidia.com/gpu"

// CDISpec is the file that tells Docker what a container needs to use NVIDIA cards.
type CDISpec struct {
	Path string
	// Preferred is whether Docker uses it even when asked for the classic runtime.
	Preferred bool
	// Missing is a file that it lists and that is gone, as after a driver update.
	// Docker then fails to start the container, and tries no other way.
	Missing string
}

// cdiFile is the part of a spec that club reads. JSON is YAML too.
type cdiFile struct {
	Kind    string
	Devices []struct{ Name string }
	Edits   struct {
		Mounts []struct {
			HostPath string `yaml:"hostPath"`
		}
	} `yaml:"containerEdits"`
}

// cdiSpec returns the spec that Docker would use, or the zero value.
func cdiSpec(info system.Info) CDISpec {
	// A later folder overrules an earlier one.
	for _, dir := range slices.Backward(info.CDISpecDirs) {
		paths, _ := filepath.Glob(filepath.Join(dir, "*"))
		for _, path := range paths {
			if ext := filepath.Ext(path); ext != ".yaml" && ext != ".json" {
				continue
			}
			var file cdiFile
			data, _ := os.ReadFile(path) // what cannot be read is of no kind
			err := yaml.Unmarshal(data, &file)
			if err == nil && file.Kind == cdiKind {
				preferred := versions.GreaterThanOrEqualTo(info.ServerVersion, "29.2") && file.namesUUIDs()
				return CDISpec{Path: path, Preferred: preferred, Missing: file.missing()}
			}
		}
	}
	return CDISpec{}
}

// namesUUIDs reports whether it has the names by which club asks for cards. One
// made under WSL2 has only "all", so there Docker goes on to the classic runtime.
func (f cdiFile) namesUUIDs() bool {
	isUUID := func(device struct{ Name string }) bool { return strings.HasPrefix(device.Name, "GPU-") }
	return slices.ContainsFunc(f.Devices, isUUID)
}

func (f cdiFile) missing() string {
	for _, mount := range f.Edits.Mounts {
		_, err := os.Stat(mount.HostPath)
		// An engine from a snap sees files there that others do not.
		if errors.Is(err, os.ErrNotExist) && !strings.Contains(mount.HostPath, "/snap") {
			return mount.HostPath
		}
	}
	return ""
}

// listsCDICards can tell only since version 28.2. Before, Docker names just the folders.
func listsCDICards(info system.Info) bool {
	isCard := func(d system.DeviceInfo) bool { return strings.HasPrefix(d.ID, cdiKind+"=") }
	return slices.ContainsFunc(info.DiscoveredDevices, isCard)
}
