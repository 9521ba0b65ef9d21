package weights_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/weights"
)

func TestDiskCountsWhatIsStillToCome(t *testing.T) {
	gguf := hubtest.GGUF(9000)
	w, source := newFixture(t, files{"q.gguf": gguf, "other.gguf": {1}}), weights.Source{Repo: repo, File: "q.gguf"}
	wantNeeded := func(want int) {
		t.Helper()
		disk, err := w.Disk(t.Context(), source)
		if err != nil || disk.Needed != int64(want) || disk.Free <= 0 || disk.Path != w.Cache {
			t.Errorf("got %+v, %v; want %d bytes needed", disk, err, want)
		}
	}
	wantNeeded(len(gguf))
	write(t, w.cached("blobs"), files{hubtest.Blob(gguf) + ".incomplete": gguf[:700]})
	wantNeeded(len(gguf) - 700)
	w.mustFetch(source)
	wantNeeded(0)
}

func TestTooSmallADiskIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	wantError(t, weights.Disk{Path: "/hub", Needed: 17.5e9, Free: 10e9}.Check(),
		"needs 17.5GB", "/hub has 10GB free", "free 7.77GB", "HF_HOME")
	testkit.Check(t, weights.Disk{Needed: 17.5e9, Free: -1}.Check())
	testkit.Check(t, weights.Disk{}.Check())

	w := newFixture(t, nil)
	var entries []string
	for _, digit := range "0123456789" {
		huge := entry(string(digit)+".safetensors", strings.Repeat(string(digit), 40), 17e12)
		entries = append(entries, strings.Trim(huge, "[]"))
	}
	w.answer("tree", "", "["+strings.Join(entries, ",")+","+entry("config.json", strings.Repeat("c", 40), 2)[1:])
	_, err := w.fetch(weights.Source{Repo: repo})
	wantError(t, err, "needs 170TB")
	if _, err := os.Stat(w.Cache); err == nil {
		t.Error("the cache was created")
	}
}

func TestUnwritableCache(t *testing.T) {
	w := newFixture(t, hubtest.Model())
	for _, dir := range []string{w.cached("blobs"), w.cached("refs"), w.cached("snapshots", w.commit)} {
		testkit.Check(t, os.MkdirAll(dir, 0o755))
	}
	testkit.Check(t, os.Chmod(w.cached("blobs"), 0o555))
	if os.Geteuid() == 0 {
		const nobody = 65534
		testkit.Check(t, os.Chmod(filepath.Dir(w.ModelDir), 0o755))
		testkit.Check(t, syscall.Seteuid(nobody))
		defer func() { testkit.Check(t, syscall.Seteuid(0)) }()
	}
	w.ModelDir = ""
	_, err := w.fetch(weights.Source{Repo: repo})
	wantError(t, err, "permission denied", "sudo chown -R", w.Cache)
	if got := w.downloads(); errors.Is(err, weights.ErrUnavailable) || len(got) > 0 {
		t.Errorf("got %v after downloading %q, want a local refusal first", err, got)
	}
}

func TestCacheThatIsNoFolder(t *testing.T) {
	w := newFixture(t, hubtest.Model())
	testkit.Check(t, os.WriteFile(w.Cache, nil, 0o666))
	_, err := w.fetch(weights.Source{Repo: repo})
	wantError(t, err, "not a directory", "HF_HOME")

	w.Cache = ""
	_, err = w.fetch(weights.Source{Repo: repo})
	wantError(t, err, "set HF_HOME")
}
