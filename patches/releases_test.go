//go:build vllm

package patches_test

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"club/internal/engine"
	"club/internal/patch"
	"club/internal/testkit"
	"club/patches"
)

// Only its Python and torch are used: each release's own source comes first on the path.
const image = "vllm/vllm-openai-cpu:v0.25.1"

// releases lists every release on PyPI from the first to the last that a patch names.
var releases = []engine.Version{
	{0, 24, 0}, {0, 25, 0}, {0, 25, 1}, {0, 26, 0}, {0, 27, 0}, {0, 27, 1}, {0, 28, 0}, {0, 29, 0},
}

// A judge compares what a patch's probe in testdata/probe saw without and with the patch.
type judge func(t *testing.T, release engine.Version, stock, patched json.RawMessage)

var judges = map[string]judge{
	"inc-w4a8":               judgeActivations,
	"mamba-drop-eagle-block": judgeReuse,
	"negscale-fold":          judgeFold,
	"sleep-socket":           judgeSocket,
	"wake-kv-cache":          judgeWaking,
}

func TestVLLMPatchesChangeEveryReleaseAsTheyClaim(t *testing.T) {
	all := builtIn(t)
	for _, release := range releases {
		t.Run(release.String(), func(t *testing.T) {
			t.Parallel()
			forOthers := func(p patch.Patch) bool { return !p.Versions.Holds(release) }
			claimed := slices.DeleteFunc(slices.Clone(all), forOthers)
			dir := source(t, release)
			edited, err := patch.Apply(claimed, release, os.DirFS(dir).(fs.ReadFileFS).ReadFile)
			testkit.Check(t, err)

			stock, patched := probe(t, release, claimed, nil), probe(t, release, claimed, edited)
			for _, p := range claimed {
				t.Run(p.Name, func(t *testing.T) { judges[p.Name](t, release, stock[p.Name], patched[p.Name]) })
			}
		})
	}
}

// builtIn fails on a patch that claims more than these tests show, except by leaving its end open:
// such a patch is shown up to the last release listed.
func builtIn(t *testing.T) (all []patch.Patch) {
	t.Helper()
	catalog, err := patch.Open(patches.FS, t.TempDir())
	testkit.Check(t, err)
	manifests, err := fs.Glob(patches.FS, "*/patch.yaml")
	testkit.Check(t, err)
	for _, manifest := range manifests {
		p, err := catalog.Get(path.Dir(manifest))
		testkit.Check(t, err)
		last := cmp.Or(p.Versions.To, releases[len(releases)-1])
		listed := slices.Contains(releases, p.Versions.From) && slices.Contains(releases, last)
		if judges[p.Name] == nil || !listed {
			t.Fatalf("%s needs a judge, and every release of %s in the list", p.Name, p.Versions)
		}
		all = append(all, p)
	}
	return all
}

// observed is what each probe saw, by its patch's name.
type observed = map[string]json.RawMessage

// probe imports a release, with the edited files mounted over it, and runs each patch's probe.
func probe(t *testing.T, release engine.Version, claimed []patch.Patch, edited map[string][]byte) observed {
	t.Helper()
	probes, err := filepath.Abs("testdata/probe")
	testkit.Check(t, err)
	args := []string{"run", "--rm", "--pull", "never", "--network", "none", "--entrypoint", "python",
		"--env", "PYTHONPATH=/source", "--volume", source(t, release) + ":/source:ro",
		"--volume", probes + ":/probe:ro"}
	dir := t.TempDir()
	for file, text := range edited {
		testkit.WriteFile(t, filepath.Join(dir, file), text)
		args = append(args, "--volume", filepath.Join(dir, file)+":/source/"+file+":ro")
	}
	args = append(args, image, "/probe")
	for _, p := range claimed {
		args = append(args, p.Name)
	}

	// vLLM logs to stdout too.
	lines := strings.Split(strings.TrimSpace(run(t, "docker", args...)), "\n")
	seen := decode[observed](t, []byte(lines[len(lines)-1]))
	testkit.Equal(t, release, decode[engine.Version](t, seen["version"]))
	return seen
}
