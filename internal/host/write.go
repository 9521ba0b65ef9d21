package host

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// WriteFile makes or replaces a file in one step, so that no reader and no
// power cut meets half of it. A file that is replaced keeps its permissions.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	return StreamFile(path, perm, func(file io.Writer) error {
		_, err := file.Write(data)
		return err
	})
}

// SaveFile is WriteFile after making the file's folders, as private as the file.
func SaveFile(path string, data []byte, perm fs.FileMode) error {
	enterable := perm | perm&0o444>>2
	if err := os.MkdirAll(filepath.Dir(path), enterable); err != nil {
		return err
	}
	return WriteFile(path, data, perm)
}

// StreamFile is WriteFile for content that may not fit in memory.
func StreamFile(path string, perm fs.FileMode, write func(io.Writer) error) (err error) {
	file, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(perm), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Cleanup()) }()
	if err := write(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
