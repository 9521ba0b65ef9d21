// Package host answers questions about this machine that neither Docker nor
// the GPU driver does.
package host

import (
	"path/filepath"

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
