package host

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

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
	const addressColumn, stateColumn, inodeColumn, listening = 1, 3, 9, "0A"
	sockets := map[string]bool{}
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		data, _ := os.ReadFile(table)
		for line := range strings.Lines(string(data)) {
			row := strings.Fields(line)
			if len(row) > inodeColumn && row[stateColumn] == listening && strings.HasSuffix(row[addressColumn], fmt.Sprintf(":%04X", port)) {
				sockets["socket:["+row[inodeColumn]+"]"] = true
			}
		}
	}
	return sockets
}
