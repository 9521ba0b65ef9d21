package weights_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/weights"
)

func TestFetchWritesWhatAnEngineNeedsInTheStandardLayout(t *testing.T) {
	needed := hubtest.Model()
	maps.Copy(needed, files{"sub dir/a #1?%.json": []byte("{}"), "twin.json": []byte("{}"), "__init__.py": {}})
	all := maps.Clone(needed)
	for _, name := range []string{
		".gitattributes", "onnx/config.json", "runs/x", "original/params.json", "q4.gguf", "pytorch_model.bin",
		"pytorch_model.bin.index.json", "consolidated.safetensors", "training_args.bin", "logo.PNG",
	} {
		all[name] = []byte(name)
	}
	w := newFixture(t, all)
	var last weights.Progress // unguarded, so that the race detector sees concurrent calls
	location, err := w.Fetch(t.Context(), weights.Source{Repo: repo}, func(p weights.Progress) {
		if p.Done < last.Done || p.Done > p.Total {
			t.Errorf("progress went from %+v to %+v", last, p)
		}
		last = p
	})
	testkit.Check(t, err)
	wantFiles(t, location, needed)

	want, got, total := map[string]string{}, map[string]string{}, int64(-len(needed["twin.json"]))
	for name, content := range needed {
		want[name] = strings.Repeat("../", strings.Count(name, "/")) + "../../blobs/" + hubtest.Blob(content)
		total += int64(len(content))
	}
	snapshot := w.cached("snapshots", w.commit)
	testkit.Check(t, fs.WalkDir(os.DirFS(snapshot), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got[name], err = os.Readlink(filepath.Join(snapshot, name))
		}
		return err
	}))
	testkit.Equal(t, want, got)
	if ref, _ := os.ReadFile(w.cached("refs", "main")); string(ref) != w.commit {
		t.Errorf("refs/main holds %q, want %q", ref, w.commit)
	}
	if blobs := len(needed) - 1; last != (weights.Progress{Done: total, Total: total, Files: blobs, FilesDone: blobs}) {
		t.Errorf("progress ended at %+v, want %d bytes in %d files", last, total, blobs)
	}
}

func TestFetchRevisions(t *testing.T) {
	w, draft := newFixture(t, hubtest.Model()), hubtest.Model()
	delete(draft, "tokenizer.json") // a draft model has none
	commit := w.hub.Add(repo, hubtest.Repo{Files: draft, Branch: "refs/pr/1"})
	for revision, want := range map[string]string{"refs/pr/1": commit, w.commit: w.commit} {
		source := weights.Source{Repo: repo, Revision: revision}
		w.mustFetch(source)
		wantLocation(t, w.mustLocate(source), w.cached(), "snapshots/"+want, true)
	}
	if got := w.downloads(); len(got) != 2 {
		t.Errorf("two revisions with the same two shards downloaded %q", got)
	}
}

func TestFetchOneFile(t *testing.T) {
	const part1, part2 = "m-00001-of-00002.gguf", "m-00002-of-00002.gguf"
	template := []byte("{{ messages }}")
	w := newFixture(t, files{
		"Q8/" + part1: hubtest.GGUF(2000), "Q8/" + part2: hubtest.GGUF(3000), "m-Q4.gguf": hubtest.GGUF(4000),
		"v2/chat_template.jinja": template, "a/twice": {1}, "b/twice": {2}, "lone-00001-of-00002.gguf": {1},
	})
	snapshot := "snapshots/" + w.commit
	wantLocation(t, w.mustFetch(weights.Source{Repo: repo, File: part1}), w.cached(), snapshot+"/Q8/"+part1, true)
	testkit.Equal(t, []string{part1, part2}, slices.Sorted(slices.Values(w.downloads())))
	pin := fmt.Sprintf("%x", sha256.Sum256(template))
	pinned := weights.Source{Repo: repo, File: "chat_template.jinja", SHA256: pin}
	wantLocation(t, w.mustFetch(pinned), w.cached(), snapshot+"/v2/chat_template.jinja", true)
	w.mustFetch(weights.Source{Repo: repo, File: "a/twice"})

	for want, source := range map[string]weights.Source{
		"name one of a/twice, b/twice": {Repo: repo, File: "twice"},
		`did you mean "m-Q4.gguf"`:     {Repo: repo, File: "m-q4.gguf"},
		"lacks the part":               {Repo: repo, File: "lone-00001-of-00002.gguf"},
		"set model-file to one of":     {Repo: repo},
		"chat_template.jinja has SHA":  {Repo: repo, File: "chat_template.jinja", SHA256: strings.Repeat("0", 64)},
		"(m-Q4.gguf) has SHA":          {Repo: repo, File: "m-Q4.gguf", SHA256: strings.Repeat("0", 64)},
	} {
		_, err := w.fetch(source)
		wantError(t, err, want)
	}
	if got := w.downloads(); len(got) > 0 {
		t.Errorf("refusals downloaded %q", got)
	}
}

func TestFetchRepairsWhatCheckReports(t *testing.T) {
	model, source := hubtest.Model(), weights.Source{Repo: repo}
	for name, test := range map[string]struct {
		damage    func(w *fixture) error
		downloads []string
	}{
		"truncated shard": {
			func(w *fixture) error { return os.Truncate(w.blob(model[shard1]), 5000) }, []string{shard1},
		},
		"zeroed shard": {func(w *fixture) error {
			return os.WriteFile(w.blob(model[shard1]), make([]byte, len(model[shard1])), 0)
		}, []string{shard1}},
		"deleted blob": {func(w *fixture) error { return os.Remove(w.blob(model[shard2])) }, []string{shard2}},
		"deleted link": {
			func(w *fixture) error { return os.Remove(w.cached("snapshots", w.commit, shard2)) }, nil,
		},
		"truncated tokenizer": {func(w *fixture) error { return os.Truncate(w.blob(model["tokenizer.json"]), 5) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFixture(t, model)
			w.mustFetch(source)
			w.downloads()
			testkit.Check(t, test.damage(w))

			damaged := w.mustLocate(source)
			wantLocation(t, damaged, w.cached(), "snapshots/"+w.commit, false)
			wantError(t, damaged.Check(), "run club pull")
			wantFiles(t, w.mustFetch(source), model)
			if got := w.downloads(); !slices.Equal(got, test.downloads) {
				t.Errorf("downloaded %q, want %q", got, test.downloads)
			}
		})
	}
}

func TestAnEditedConfigIsKept(t *testing.T) {
	w, edit := newFixture(t, hubtest.Model()), files{"config.json": []byte("{}")}
	w.mustFetch(weights.Source{Repo: repo})
	write(t, w.cached("snapshots", w.commit), edit)
	wantFiles(t, w.mustFetch(weights.Source{Repo: repo}), edit)
}

func TestRepositoryThatIsBrokenAsPublished(t *testing.T) {
	model := hubtest.Model()
	delete(model, shard2)
	_, err := newFixture(t, model).fetch(weights.Source{Repo: repo})
	wantError(t, err, "as published", shard2, "another revision")

	_, err = newFixture(t, files{"README.md": {1}}).fetch(weights.Source{Repo: repo})
	wantError(t, err, "no config.json", "@BRANCH")
}
