package host_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"club/internal/host"
	"club/internal/testkit"
)

func TestAWriteThatBreaksOffLeavesTheOldFileAndNothingElse(t *testing.T) {
	path := testkit.WriteFile(t, filepath.Join(t.TempDir(), "record"), "old")
	err := host.StreamFile(path, 0o644, func(file io.Writer) error {
		_, _ = io.WriteString(file, "half of the new")
		return errors.New("the source broke off")
	})
	testkit.ErrorContains(t, err, "broke off")
	testkit.Equal(t, "old", string(testkit.Must(os.ReadFile(path))(t)))
	testkit.Equal(t, 1, len(testkit.Must(os.ReadDir(filepath.Dir(path)))(t)))
}

func TestAPrivateFileGetsAPrivateFolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "secret")
	testkit.Check(t, host.SaveFile(path, []byte("key"), 0o600))
	for name, want := range map[string]fs.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
		testkit.Equal(t, want, testkit.Must(os.Stat(name))(t).Mode().Perm())
	}
}
