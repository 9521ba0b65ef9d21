package report

import (
	"io/fs"
	"runtime"
	"strconv"
	"strings"

	"club/internal/topology"
)

// System is the computer that holds the cards. What is unknown is zero.
type System struct {
	OS, Kernel, CPU string
	Threads         int
	Memory          topology.Bytes
}

// ReadSystem reads a Linux system from its root folder.
func ReadSystem(root fs.FS) System {
	kernel, _ := fs.ReadFile(root, "proc/sys/kernel/osrelease")
	kib, _ := strconv.ParseInt(strings.TrimSuffix(field(root, "proc/meminfo", "MemTotal"), " kB"), 10, 64)
	return System{
		OS:      field(root, "etc/os-release", "PRETTY_NAME"),
		Kernel:  strings.TrimSpace(string(kernel)),
		CPU:     field(root, "proc/cpuinfo", "model name"),
		Threads: runtime.NumCPU(),
		Memory:  topology.Bytes(kib << 10),
	}
}

// field returns the value in a file's first line of "name: value" or "name=value".
func field(root fs.FS, file, name string) string {
	data, _ := fs.ReadFile(root, file)
	for line := range strings.Lines(string(data)) {
		if value, found := strings.CutPrefix(line, name); found {
			return strings.Trim(value, ":=\" \t\n")
		}
	}
	return ""
}
