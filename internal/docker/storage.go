package docker

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/system"
	"github.com/pelletier/go-toml/v2"
)

// imageDir returns where the engine keeps images and what containers write.
// With the containerd image store that is containerd's own folder, which does not
// move with Docker's data-root. Only a containerd that Docker starts lies under that.
func imageDir(info system.Info, root fs.FS) string {
	inContainerd := slices.Contains(info.DriverStatus, [2]string{"driver-type", "io.containerd.snapshotter.v1"})
	// Before version 27 Docker does not name it, and its packages use the system's.
	isSystems := info.Containerd == nil || strings.HasSuffix(info.Containerd.Address, "/run/containerd/containerd.sock")
	if !inContainerd || !isSystems {
		return info.DockerRootDir
	}
	var config struct{ Root string }
	data, _ := fs.ReadFile(root, "etc/containerd/config.toml") // containerd needs none
	_ = toml.Unmarshal(data, &config)                          // and would not run with a broken one
	return cmp.Or(config.Root, "/var/lib/containerd")
}
