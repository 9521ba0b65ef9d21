package docker

import (
	"testing"
	"testing/fstest"

	"github.com/docker/docker/api/types/system"
)

func TestImageDir(t *testing.T) {
	classic := system.Info{DockerRootDir: "/big/docker", DriverStatus: [][2]string{{"Backing Filesystem", "extfs"}}}
	containerdAt := func(address string) system.Info {
		return system.Info{
			DockerRootDir: "/big/docker", Containerd: &system.ContainerdInfo{Address: address},
			DriverStatus: [][2]string{{"driver-type", "io.containerd.snapshotter.v1"}},
		}
	}
	systems := containerdAt("/run/containerd/containerd.sock")
	const moved = "version = 3\nroot = '/big/containerd' # mine\n[plugins.other]\nroot = '/other'"
	tests := map[string]struct {
		info         system.Info
		config, want string
	}{
		"the classic store":       {classic, moved, "/big/docker"},
		"the system's containerd": {systems, `#root = "/unused"`, "/var/lib/containerd"},
		"one that was moved":      {systems, moved, "/big/containerd"},
		"Docker's own containerd": {containerdAt("/var/run/docker/containerd/containerd.sock"), moved, "/big/docker"},
	}
	for name, test := range tests {
		got := imageDir(test.info, fstest.MapFS{"etc/containerd/config.toml": {Data: []byte(test.config)}})
		if got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}
