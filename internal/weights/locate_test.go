package weights_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/weights"
)

func wantLocation(t *testing.T, got weights.Location, root, rel string, present bool) {
	t.Helper()
	if want := (weights.Location{Root: root, Rel: rel, Present: present}); got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	if present {
		testkit.Check(t, got.Check())
	}
}

func TestLookupOrder(t *testing.T) {
	w, source := newFixture(t, hubtest.Model()), weights.Source{Repo: repo, Dir: "mine"}
	snapshot := "snapshots/" + w.commit

	// An empty folder, and one that only shares the name, are passed over.
	testkit.Check(t, os.Mkdir(filepath.Join(w.ModelDir, "mine"), 0o777))
	write(t, w.ModelDir, files{"model/notes.txt": {1}})
	wantLocation(t, w.mustLocate(source), w.cached(), "snapshots/main", false)
	wantLocation(t, w.mustFetch(source), w.cached(), snapshot, true)
	w.hub.TakeRequests()

	for _, name := range []string{"hub/" + folder, folder} {
		testkit.Check(t, os.CopyFS(filepath.Join(w.ModelDir, name), os.DirFS(w.cached())))
		wantLocation(t, w.mustFetch(source), filepath.Join(w.ModelDir, name), snapshot, true)
	}
	for _, name := range []string{"model", "org/model", "mine"} {
		dir := write(t, filepath.Join(w.ModelDir, name), hubtest.Model())
		wantLocation(t, w.mustFetch(source), dir, "", true)
	}
	wantLocation(t, w.mustLocate(weights.Source{Repo: repo, Revision: "v2"}), w.cached(), "snapshots/v2", false)
	if requests := w.hub.TakeRequests(); len(requests) > 0 {
		t.Errorf("asked the Hub for what is present: %v", requests)
	}
}

func TestDamageInTheUsersFolderIsReportedNotReplaced(t *testing.T) {
	w := newFixture(t, hubtest.Model())
	own := write(t, filepath.Join(w.ModelDir, "model"), hubtest.Model())
	testkit.Check(t, os.Truncate(filepath.Join(own, shard1), 500))
	location, err := w.fetch(weights.Source{Repo: repo})
	wantError(t, err, shard1, "move them away")
	if !location.Present || len(w.hub.TakeRequests()) > 0 {
		t.Errorf("got %+v, want it present and the Hub left alone", location)
	}
}

func TestLinksInModelDir(t *testing.T) {
	w, source := newFixture(t, hubtest.Model()), weights.Source{Repo: repo, Dir: "mine"}
	mine, elsewhere := filepath.Join(w.ModelDir, "mine"), write(t, t.TempDir(), hubtest.Model())
	w.mustFetch(source)

	link(t, elsewhere, mine)
	wantLocation(t, w.mustLocate(source), elsewhere, "", true)

	link(t, w.cached("snapshots", w.commit), mine)
	wantLocation(t, w.mustLocate(source), w.cached(), "snapshots/"+w.commit, true)
	testkit.Check(t, os.Truncate(w.blob(hubtest.Model()[shard1]), 9))
	wantLocation(t, w.mustFetch(source), w.cached(), "snapshots/"+w.commit, true)

	link(t, elsewhere+"/unmounted", mine)
	_, err := w.Locate(source)
	wantError(t, err, "MODEL_DIR", "unmounted, which is not there")
}

func TestModelDirThatHoldsNothing(t *testing.T) {
	w := newFixture(t, hubtest.Model())
	wantError(t, w.CheckModelDir(), "is empty", "mount")
	write(t, w.ModelDir, files{"file": {1}})
	testkit.Check(t, w.CheckModelDir())

	w.ModelDir += "/absent"
	wantError(t, w.CheckModelDir(), "does not exist")
	wantLocation(t, w.mustFetch(weights.Source{Repo: repo}), w.cached(), "snapshots/"+w.commit, true)
}

func TestHostPaths(t *testing.T) {
	gguf := hubtest.GGUF(2000)
	w := newFixture(t, files{"q4.gguf": gguf})
	w.mustFetch(weights.Source{Repo: repo, File: "q4.gguf"})
	const part1, part2 = "s-00001-of-00002.gguf", "s-00002-of-00002.gguf"
	dir := write(t, t.TempDir(), files{"one.gguf": gguf, "q8/" + part1: gguf, "q8/" + part2: gguf})
	cached := "snapshots/" + w.commit + "/q4.gguf"
	link(t, "../one.gguf", dir+"/q8/near.gguf")
	link(t, w.cached("snapshots", w.commit, "q4.gguf"), dir+"/cached.gguf")

	wantLocation(t, w.mustFetch(weights.Source{Path: dir + "/one.gguf"}), dir+"/one.gguf", "", true)
	wantLocation(t, w.mustFetch(weights.Source{Path: dir, File: "near.gguf"}), dir+"/one.gguf", "", true)
	wantLocation(t, w.mustFetch(weights.Source{Path: dir, File: part1}), dir+"/q8", part1, true)
	wantLocation(t, w.mustFetch(weights.Source{Path: dir + "/cached.gguf"}), w.cached(), cached, true)
	wantLocation(t, w.mustLocate(weights.Source{Path: dir + "/absent"}), dir+"/absent", "", false)
	w.mustFetch(weights.Source{Path: dir + "/one.gguf", SHA256: fmt.Sprintf("%X", sha256.Sum256(gguf))})

	for want, source := range map[string]weights.Source{
		"does not exist":          {Path: dir + "/absent"},
		"is empty":                {Path: t.TempDir()},
		`did you mean "one.gguf"`: {Path: dir, File: "onne.gguf"},
		"not the expected":        {Path: dir, File: "one.gguf", SHA256: strings.Repeat("0", 64)},
		"not a path inside":       {Path: dir, File: "../x"},
		"not a folder under":      {Repo: repo, Dir: "../x"},
		"64 hexadecimal":          {Repo: repo, File: "x", SHA256: "abc"},
	} {
		_, err := w.fetch(source)
		wantError(t, err, want)
	}
}

func TestCachesOfHuggingfaceHub(t *testing.T) {
	model, source := hubtest.Model(), weights.Source{Repo: repo}
	theirs := func(t *testing.T) *fixture {
		w := newFixture(t, model)
		write(t, w.cached(), files{"refs/main": []byte(w.commit)})
		for name, content := range model {
			write(t, w.cached("blobs"), files{hubtest.Blob(content): content})
			link(t, "../../blobs/"+hubtest.Blob(content), w.cached("snapshots", w.commit, name))
		}
		wantLocation(t, w.mustLocate(source), w.cached(), "snapshots/"+w.commit, true)
		return w
	}
	t.Run("cut off before the tokenizer", func(t *testing.T) {
		w := theirs(t)
		testkit.Check(t, os.Remove(w.cached("snapshots", w.commit, "tokenizer.json")))
		wantLocation(t, w.mustLocate(source), w.cached(), "snapshots/"+w.commit, false)
		wantFiles(t, w.mustFetch(source), model)
	})
	t.Run("its listing names a missing file", func(t *testing.T) {
		w := theirs(t)
		for missing, present := range map[string]bool{"README.md": true, "chat_template.jinja": false} {
			listing := fmt.Sprintf(`{"format_version": 1, "files": {%q: {"size": 5}}}`, missing)
			testkit.WriteFile(t, w.cached("trees", w.commit+".json"), listing)
			wantLocation(t, w.mustLocate(source), w.cached(), "snapshots/"+w.commit, present)
		}
	})
	t.Run("blobs in the shared store", func(t *testing.T) {
		w := theirs(t)
		write(t, w.Cache, files{"blobs/ab/abcd": model[shard1]})
		link(t, "../../blobs/ab/abcd", w.blob(model[shard1]))
		wantLocation(t, w.mustLocate(source), w.Cache, folder+"/snapshots/"+w.commit, true)
	})
}
