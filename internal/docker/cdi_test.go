package docker

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/docker/docker/api/types/system"

	"club/internal/testkit"
)

// writeSpec returns a folder with a spec of one device that mounts one file.
func writeSpec(t *testing.T, device, mounted string) string {
	const spec = `---
cdiVersion: 0.5.0
kind: nvidia.com/gpu
devices:
  - name: "0"
  - name: %s
containerEdits:
  mounts:
    - hostPath: %s
      containerPath: /not/here
`
	return filepath.Dir(testkit.WriteFile(t, t.TempDir()+"/nvidia.yaml", fmt.Sprintf(spec, device, mounted)))
}

func TestTheSpecThatDockerWouldUse(t *testing.T) {
	gone := t.TempDir() + "/libcuda.so.580.95.05"
	fresh, stale, wsl2 := writeSpec(t, "GPU-a", "/"), writeSpec(t, "GPU-a", gone), writeSpec(t, "all", gone)
	snap := writeSpec(t, "GPU-a", "/var/lib/snapd/hostfs/usr/lib/libcuda.so.580.95.05")
	tests := map[string]struct {
		version string
		dirs    []string
		want    CDISpec
	}{
		"fresh over stale": {"29.2.0", []string{stale, fresh}, CDISpec{fresh + "/nvidia.yaml", true, ""}},
		"stale over fresh": {"29.10.1+dfsg1", []string{fresh, stale}, CDISpec{stale + "/nvidia.yaml", true, gone}},
		"an older Docker":  {"29.1.5", []string{stale}, CDISpec{stale + "/nvidia.yaml", false, gone}},
		"WSL2":             {"29.2.0", []string{wsl2}, CDISpec{wsl2 + "/nvidia.yaml", false, gone}},
		"a snap":           {"29.2.0", []string{snap}, CDISpec{snap + "/nvidia.yaml", true, ""}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			testkit.Equal(t, test.want, cdiSpec(system.Info{ServerVersion: test.version, CDISpecDirs: test.dirs}))
		})
	}
}
