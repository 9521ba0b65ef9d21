package docker

import (
	"testing"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/system"

	"club/internal/testkit"
)

func TestABindsSourceIsAPathOfThisMachineOrUnknown(t *testing.T) {
	const wsl2 = "/run/desktop/mnt/host/wsl/docker-desktop-bind-mounts/Ubuntu/4d9e3941"
	labelled := func(list, source, target string) map[string]string {
		entry := "desktop.docker.io/" + list
		return map[string]string{
			entry + "/0/Source": "/other", entry + "/0/Target": "/elsewhere",
			entry + "/1/Source": source, entry + "/1/Target": target,
		}
	}
	tests := map[string]struct {
		reported string
		labels   map[string]string
		want     string
	}{
		"plain Docker":             {"/srv/m", map[string]string{"my/Target": "/models"}, "/srv/m"},
		"WSL2":                     {wsl2, labelled("mounts", "/srv/m", "/models"), "/srv/m"},
		"WSL2, in the older form":  {wsl2, labelled("binds", "/srv/m", "/models/"), "/srv/m"},
		"WSL2, without labels":     {wsl2, nil, ""},
		"a Windows drive":          {"/run/desktop/mnt/host/d/m", labelled("binds", "/mnt/d/m", "/models"), "/mnt/d/m"},
		"made from Windows":        {"/run/desktop/mnt/host/d/m", labelled("binds", `D:\m`, "/models"), ""},
		"Desktop on Linux":         {"/host_mnt/home/me/m", labelled("mounts", "/home/me/m", "/models"), "/home/me/m"},
		"on Linux, without labels": {"/host_mnt/home/me/m", nil, ""},
	}
	for name, test := range tests {
		got := hostSource(container.MountPoint{Source: test.reported, Destination: "/models"}, test.labels)
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestDockerDesktopsFoldersAreNotLookedForHere(t *testing.T) {
	found := describe(system.Info{
		OperatingSystem: "Docker Desktop", DockerRootDir: "/var/lib/docker",
		CDISpecDirs: []string{writeSpec(t, "GPU-a", "/")},
	})
	testkit.Equal(t, "", found.VolumeDir+found.ImageDir+found.CDISpec.Path)
}
