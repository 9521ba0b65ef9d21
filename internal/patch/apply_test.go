package patch

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"club/internal/engine"
	"club/internal/testkit"
)

const (
	first  = "vllm/first.py"
	second = "vllm/sub/second.py"

	manifest = `format: 1
why: it counts wrong
versions: {from: 0.25.0, to: v0.27.1}
fixed-in: 0.30.0
edits:
  - {file: vllm/first.py, find: "A = 1\n", replace: "A = 2\n"}
  - {file: vllm/sub/second.py, find: "B = 1\n", before: "# why\n", after: "B += 1\n"}
`
)

func writeFiles(t *testing.T, dir string, files map[string]string) string {
	t.Helper()
	for name, content := range files {
		testkit.WriteFile(t, filepath.Join(dir, name), content)
	}
	return dir
}

// testCatalog has the patches count, more, which requires it, and the user's own.
func testCatalog(t *testing.T, own map[string]string) *Catalog {
	t.Helper()
	const more = `{requires: [count], edits: [{file: vllm/first.py, find: "C = 1\n", replace: ""}]}`
	catalog, err := Open(fstest.MapFS{
		"count/patch.yaml": {Data: []byte(manifest)},
		"more/patch.yaml":  {Data: []byte(more)},
	}, writeFiles(t, t.TempDir(), own))
	testkit.Check(t, err)
	return catalog
}

func reading(files map[string]string) func(string) ([]byte, error) {
	return func(file string) ([]byte, error) {
		if content, found := files[file]; found {
			return []byte(content), nil
		}
		return nil, os.ErrNotExist
	}
}

func TestPatchesOfOneFileBuildOnEachOther(t *testing.T) {
	both, err := testCatalog(t, nil).Select([]string{"count", "more", "count"})
	testkit.Check(t, err)
	files, err := Apply(both, engine.Version{}, reading(map[string]string{first: "A = 1\nC = 1\n", second: "B = 1\n"}))
	if err != nil || string(files[first]) != "A = 2\n" || string(files[second]) != "# why\nB = 1\nB += 1\n" {
		t.Errorf("got %q, %v", files, err)
	}
}

func TestAnAnchorMustOccurExactlyOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	word := func(length int) string {
		letters := make([]byte, length)
		for i := range letters {
			letters[i] = "ab"[random.IntN(2)]
		}
		return string(letters)
	}
	for range 2000 {
		source, anchor, places := word(12), word(1+random.IntN(4)), 0
		for i := range source { // also those that overlap
			if strings.HasPrefix(source[i:], anchor) {
				places++
			}
		}
		p := Patch{Edits: []Edit{{File: first, Find: anchor, After: "!"}}}
		files, err := Apply([]Patch{p}, engine.Version{}, reading(map[string]string{first: source}))
		want := strings.Replace(source, anchor, anchor+"!", 1)
		if (err == nil) != (places == 1) || err == nil && string(files[first]) != want {
			t.Fatalf("%q in %q: got %q, %v", anchor, source, files, err)
		}
	}
}

func TestAPatchKnowsItsVersions(t *testing.T) {
	p, err := testCatalog(t, nil).Get("count")
	testkit.Check(t, err)
	testkit.Check(t, p.Suits(engine.Version{0, 27, 1}))
	testkit.ErrorContains(t, p.Suits(engine.Version{0, 24, 0}), "is for vLLM 0.25.0 to 0.27.1")
	testkit.ErrorContains(t, p.Suits(engine.Version{0, 31, 0}), "has the fix")
	testkit.Equal(t, Fixed, p.standing(engine.Version{0, 31, 0}, reading(nil)).State)
}

func TestBadManifestsAndNames(t *testing.T) {
	for content, want := range map[string]string{
		"":                                    "no edits",
		"wy: x":                               "line 1: field wy not found",
		"format: 2":                           "newer club",
		"versions: {from: soon}":              "not a version",
		"edits: [{file: ../x.py, find: a}]":   "module's path",
		"edits: [{file: vllm/x.py}]":          "nothing to find",
		"edits: [{file: vllm/x.py, find: a}]": "changes nothing",
	} {
		catalog := testCatalog(t, map[string]string{"patches/mine/patch.yaml": content})
		_, err := catalog.Get("mine")
		testkit.ErrorContains(t, err, want)
		if all, broken := catalog.All(); len(all) != 2 || len(broken) != 1 {
			t.Errorf("%q leaves %d patches", content, len(all))
		}
	}
	_, err := testCatalog(t, nil).Select([]string{"more"})
	testkit.ErrorContains(t, err, "must go with count")
	_, err = testCatalog(t, nil).Get("cuont")
	testkit.ErrorContains(t, err, `did you mean "count"`)
}

func TestAMangledManifestIsReadOrNamed(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 2000 {
		data := []byte(manifest)
		for range 1 + random.IntN(3) {
			data[random.IntN(len(data))] = manifest[random.IntN(len(manifest))]
		}
		p, err := parse("x/patch.yaml", data)
		if err != nil {
			testkit.ErrorContains(t, err, "x/patch.yaml: ")
		} else if len(p.Edits) == 0 {
			t.Fatalf("no edits in %s", data)
		}
	}
}
