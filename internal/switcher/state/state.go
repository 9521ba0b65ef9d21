// Package state stores what Docker cannot tell: gate results, the history of
// switches and the logs of failed boots. Each record is a file of its own,
// written atomically, so damage to one loses nothing else.
package state

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"club/internal/host"
)

// Format is the version of every record.
const Format = 1

const maxRecordSize = 4 << 20

// Store is a state folder, which need not exist yet.
type Store struct{ Dir string }

func (s Store) path(parts ...string) string {
	return filepath.Join(append([]string{s.Dir}, parts...)...)
}

// pathFor names a record after a key that is no file name.
func (s Store) pathFor(folder, key string) string {
	return s.path(folder, fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(key))))
}

func write(path string, record any) error {
	data, err := json.MarshalIndent(record, "", "  ")
	if err != nil {
		return err
	}
	return host.SaveFile(path, append(data, '\n'), 0o644)
}

func read(path string, record any) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() || info.Size() > maxRecordSize {
		return fmt.Errorf("%s is not one of club's records", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var header struct{ Format int }
	if err := json.Unmarshal(data, &header); err != nil || header.Format < 1 {
		return fmt.Errorf("%s is damaged", path)
	}
	if header.Format > Format {
		return fmt.Errorf("%s was written by a newer club", path)
	}
	if err := json.Unmarshal(data, record); err != nil {
		return fmt.Errorf("%s is damaged", path)
	}
	return nil
}
