package author

import (
	"os"
	"path/filepath"
	"testing"

	"club/internal/docker"
	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/testkit"
)

func containerOf(name string, state docker.Listing) docker.Listing {
	state.Labels = map[string]string{launch.VariantLabel: name, launch.SlotLabel: "side"}
	return state
}

func TestWhatIsInUseIsRemovedOnlyByForce(t *testing.T) {
	linter, dir := linterFor(t, map[string]string{
		"variants/parent.yaml": "extends: dual", "variants/busy.yaml": "extends: parent",
		"variants/parked.yaml": "extends: ./parent.yaml",
	})
	containers := []docker.Listing{
		containerOf("busy", docker.Listing{Running: true}), containerOf("parked", docker.Listing{Parked: true}),
	}
	for _, c := range []struct{ name, problem, next string }{
		{"parent", "parent of busy, parked", "--force"},
		{"busy", "is running", "club down --slot side"},
		{"parked", "is parked", "club down --slot side"},
	} {
		_, err := Remove(linter.Planner, containers, c.name, false)
		testkit.ErrorContains(t, err, c.problem)
		testkit.Contains(t, remedy.Of(err), c.next)
		testkit.Must(Remove(linter.Planner, containers, c.name, true))(t)
	}
	testkit.Equal(t, 0, len(testkit.Must(filepath.Glob(dir+"/variants/*.yaml"))(t)))
}

func TestOnlyTheUsersFolderIsTouched(t *testing.T) {
	linter, dir := linterFor(t, map[string]string{"variants/mine.yaml": "extends: dual", "mine.yaml": "extends: dual"})
	for ref, want := range map[string]string{
		"dual": "built in", "minimal": "built in", "base/qwen": "no variant named",
		dir + "/mine.yaml": "not one of the variants", dir + "/variants/../mine.yaml": "not one of the variants",
	} {
		_, err := Remove(linter.Planner, nil, ref, true)
		testkit.ErrorContains(t, err, want)
	}
}

func TestARemovedFileIsKeptThoughBrokenOrRemovedTwice(t *testing.T) {
	linter, dir := linterFor(t, map[string]string{
		"variants/dual.yaml": "{broken", "variants/dual.yaml.removed": "first",
	})
	stopped := []docker.Listing{containerOf("dual", docker.Listing{})}
	path := filepath.Join(dir, "variants", "dual.yaml")
	removed := testkit.Must(Remove(linter.Planner, stopped, "dual", false))(t)
	testkit.Equal(t, Removed{Name: "dual", Path: path, KeptAs: path + ".removed-2", BuiltIn: true}, removed)
	testkit.Equal(t, "{broken", string(testkit.Must(os.ReadFile(removed.KeptAs))(t)))
	testkit.Equal(t, "first", string(testkit.Must(os.ReadFile(path+".removed"))(t)))
}
