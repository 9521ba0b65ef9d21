package host

import (
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
)

// MemInfo returns a figure of /proc/meminfo in bytes, or 0.
func MemInfo(root fs.FS, name string) int64 {
	kib, _ := strconv.ParseInt(strings.TrimSuffix(Field(root, "proc/meminfo", name), " kB"), 10, 64)
	return kib << 10
}

// cgroupFiles are what one version of cgroups calls its figures of memory.
type cgroupFiles struct{ controller, mount, limit, usage, statPrefix string }

var cgroupVersions = []cgroupFiles{
	{"memory", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"},
	{"", "sys/fs/cgroup", "memory.max", "memory.current", ""},
	{"", "sys/fs/cgroup", "memory.high", "memory.current", ""}, // past this, the kernel swaps
}

// AvailableMemory returns the bytes that a container, given by one of its processes, and its
// neighbours can still take without swapping: the least that the machine and any cgroup around
// them allow. Under WSL2 the machine is the virtual one, with the limit that Windows gave it.
func AvailableMemory(root fs.FS, pid int) int64 {
	available := MemInfo(root, "MemAvailable")
	for _, files := range cgroupVersions {
		for group := cgroupOf(root, pid, files.controller); group != "/"; {
			group = path.Dir(group)
			if room, limited := files.room(root, path.Join(files.mount, group)); limited {
				available = min(available, room)
			}
		}
	}
	return available
}

// cgroupOf takes a process that cannot be seen from here for one right below the root.
func cgroupOf(root fs.FS, pid int, controller string) string {
	lines, _ := fs.ReadFile(root, fmt.Sprintf("proc/%d/cgroup", pid))
	_, rest, _ := strings.Cut(string(lines), ":"+controller+":/")
	group, _, _ := strings.Cut(rest, "\n")
	if group == "" {
		group = "unseen"
	}
	return path.Clean("/" + group)
}

func (f cgroupFiles) room(root fs.FS, dir string) (bytes int64, limited bool) {
	number := func(file, name string) int64 {
		n, _ := strconv.ParseInt(Field(root, path.Join(dir, file), name), 10, 64) // "max" is no limit
		return n
	}
	limit := number(f.limit, "")
	cached := number("memory.stat", f.statPrefix+"active_file") + number("memory.stat", f.statPrefix+"inactive_file")
	return max(0, limit-max(0, number(f.usage, "")-cached)), limit > 0
}
