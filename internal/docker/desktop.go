package docker

import (
	"path"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/system"
)

// isDesktop reports whether the engine runs in Docker Desktop's virtual machine,
// so that the folders which it names are not this machine's.
func isDesktop(info system.Info) bool {
	return strings.HasPrefix(info.OperatingSystem, "Docker Desktop")
}

// hostSource returns where a bind's source lies on this machine, or "" if that
// cannot be told. Docker Desktop reports a path in its virtual machine, for WSL2
// a mere hash, and keeps the path that it was given in labels.
func hostSource(point container.MountPoint, labels map[string]string) string {
	source := point.Source
	for label, value := range labels {
		entry, isTarget := strings.CutSuffix(label, "/Target")
		if isTarget && strings.HasPrefix(entry, "desktop.docker.io/") && path.Clean(value) == point.Destination {
			source = labels[entry+"/Source"]
		}
	}
	if !path.IsAbs(source) || strings.HasPrefix(source, "/run/desktop/") || strings.HasPrefix(source, "/host_mnt/") {
		return ""
	}
	return source
}
