package state

import (
	"io"
	"os"
	"path/filepath"
	"time"

	"club/internal/host"
)

// KeepLog stores what copyLog writes as a variant's failed boot, and returns the
// file's path. The log is plain text, as the engine wrote it.
func (s Store) KeepLog(variantName string, copyLog func(io.Writer) error) (string, error) {
	path := s.path("logs", time.Now().UTC().Format(fileTime)+"-"+filepath.Base(variantName)+".log")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	// Prompts can be in it.
	if err := host.StreamFile(path, 0o600, copyLog); err != nil {
		return "", err
	}
	return path, nil
}

// KeptLogs returns the paths of the kept logs, oldest first.
func (s Store) KeptLogs() []string {
	files, _ := os.ReadDir(s.path("logs"))
	var paths []string
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".log" {
			paths = append(paths, s.path("logs", file.Name()))
		}
	}
	return paths
}
