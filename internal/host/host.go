// Package host is this machine as the rest of club needs it: where club's
// folders are, how files are read and written, and what the kernel tells of
// disks, memory and ports.
package host

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/docker/go-units"
	"golang.org/x/sys/unix"
)

// FreeDisk returns the bytes free on the disk that holds path, or will once
// the path is made.
func FreeDisk(path string) (free int64, known bool) {
	for filepath.IsAbs(path) {
		var stat unix.Statfs_t
		if unix.Statfs(path, &stat) == nil {
			return int64(stat.Bavail) * stat.Bsize, stat.Blocks > 0
		}
		if path == "/" {
			break
		}
		path = filepath.Dir(path)
	}
	return 0, false
}

// FileSize words a size as a download's page does: "1.2 GB".
func FileSize(bytes int64) string {
	return units.CustomSize("%.3g %s", float64(bytes), 1000, []string{"B", "kB", "MB", "GB", "TB"})
}

// Field returns the value in a file's first line of "name: value" or
// "name=value", or "" if there is no such line or file.
func Field(root fs.FS, path, name string) string {
	file, err := root.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		if value, found := strings.CutPrefix(lines.Text(), name); found {
			return strings.Trim(value, ":=\" \t")
		}
	}
	return ""
}

// PortHolder names the program that listens on a TCP port. Only root may see
// other users' programs; for those the result is "another program".
func PortHolder(port int) string {
	sockets := listeningSockets(port)
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); sockets[target] {
			process := filepath.Dir(filepath.Dir(descriptor))
			name, _ := os.ReadFile(filepath.Join(process, "comm"))
			return fmt.Sprintf("%s (process %s)", strings.TrimSpace(string(name)), filepath.Base(process))
		}
	}
	return "another program"
}

func listeningSockets(port int) map[string]bool {
	const address, state, inode = 1, 3, 9 // the columns
	const listening = "0A"
	sockets, suffix := map[string]bool{}, fmt.Sprintf(":%04X", port)
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		data, _ := os.ReadFile(table)
		for line := range strings.Lines(string(data)) {
			row := strings.Fields(line)
			if len(row) > inode && row[state] == listening && strings.HasSuffix(row[address], suffix) {
				sockets["socket:["+row[inode]+"]"] = true
			}
		}
	}
	return sockets
}
