//go:build vllm

package patches_test

import (
	"archive/zip"
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"club/internal/engine"
	"club/internal/testkit"
)

// source is a folder with the Python files of the makers' wheel, fetched on first use.
func source(t *testing.T, release engine.Version) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	testkit.Check(t, err)
	sources := filepath.Join(cmp.Or(os.Getenv("CLUB_TOOLS"), filepath.Join(cache, "club-dev")), "vllm-sources")
	dir := filepath.Join(sources, release.String())
	if _, err := os.Stat(dir); err == nil {
		return dir
	}

	testkit.Check(t, os.MkdirAll(sources, 0o755))
	partial, err := os.MkdirTemp(sources, "partial-") //nolint:usetesting // The rename must stay on one file system.
	testkit.Check(t, err)
	defer os.RemoveAll(partial)
	unpackPython(t, download(t, release), partial)
	testkit.Check(t, os.Chmod(partial, 0o755))
	testkit.Check(t, os.Rename(partial, dir))
	return dir
}

func download(t *testing.T, release engine.Version) (wheel string) {
	t.Helper()
	dir := t.TempDir()
	run(t, "python3", "-m", "pip", "download", "--no-deps", "--only-binary", ":all:",
		"--dest", dir, "vllm=="+release.String())
	wheels, err := os.ReadDir(dir)
	testkit.Check(t, err)
	return filepath.Join(dir, wheels[0].Name())
}

func unpackPython(t *testing.T, wheel, dir string) {
	t.Helper()
	archive, err := zip.OpenReader(wheel)
	testkit.Check(t, err)
	defer archive.Close()
	for _, file := range archive.File {
		if strings.HasSuffix(file.Name, ".py") {
			text, err := fs.ReadFile(archive, file.Name)
			testkit.Check(t, err)
			testkit.WriteFile(t, filepath.Join(dir, file.Name), text)
		}
	}
}

func run(t *testing.T, name string, args ...string) (stdout string) {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), name, args...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", command, err, out, &stderr)
	}
	return string(out)
}
