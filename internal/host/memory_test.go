package host_test

import (
	"testing"
	"testing/fstest"

	"club/internal/host"
	"club/internal/testkit"
)

func TestAvailableMemoryIsTheLeastThatAnyLimitLeaves(t *testing.T) {
	const (
		v1, v2    = "5:pids:/other\n4:memory:/docker/abc\n0::/\n", "0::/system.slice/docker-abc.scope\n"
		slice     = "sys/fs/cgroup/system.slice/"
		machine   = 8 << 20
		container = "proc/7/cgroup"
	)
	tests := map[string]struct {
		files map[string]string
		want  int64
	}{
		"no cgroup": {nil, machine},
		"no limit":  {map[string]string{container: v2, slice + "memory.max": "max\n"}, machine},
		"cached files are free": {map[string]string{
			container: v2, slice + "memory.max": "5000\n", slice + "memory.current": "4000\n",
			slice + "memory.stat": "anon 1000\ninactive_file 2000\nactive_file 1000\n",
		}, 4000},
		"where swapping begins": {map[string]string{
			container: v2, slice + "memory.max": "5000\n", slice + "memory.high": "3000\n",
		}, 3000},
		"over the limit": {map[string]string{
			container: v2, slice + "memory.high": "1\n", slice + "memory.current": "9\n",
		}, 0},
		"its own limit binds no neighbour": {
			map[string]string{container: v2, slice + "docker-abc.scope/memory.max": "1\n"}, machine,
		},
		"in a container of the system's, with the process out of sight": {
			map[string]string{"sys/fs/cgroup/memory.max": "7000\n"}, 7000,
		},
		"version 1": {map[string]string{
			container: v1, "sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
			"sys/fs/cgroup/memory/docker/memory.limit_in_bytes": "6000\n",
			"sys/fs/cgroup/memory/docker/memory.usage_in_bytes": "5000\n",
			"sys/fs/cgroup/memory/docker/memory.stat":           "inactive_file 0\ntotal_inactive_file 500\n",
		}, 1500},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			root := fstest.MapFS{"proc/meminfo": {Data: []byte("MemAvailable:    8192 kB\nSwapFree: 999999 kB\n")}}
			for path, text := range test.files {
				root[path] = &fstest.MapFile{Data: []byte(text)}
			}
			testkit.Equal(t, test.want, host.AvailableMemory(root, 7))
		})
	}
}
