package patch

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"club/internal/testkit"
)

var release = map[string]string{
	"vllm/__init__.py": "raise SystemExit('importing vllm takes too long')\n",
	first:              "A = 1\nC = 1\n", second: "B = 1\n",
	"vllm-0.25.1.dist-info/METADATA": "Name: vllm\nVersion: 0.25.1+cpu\n",
}

func open(t *testing.T, dir string) *Venv {
	t.Helper()
	return testkit.Must(OpenVenv(dir))(t)
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	testkit.Check(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, _ := os.ReadFile(path)
			files[path[len(dir)+1:]] = string(data)
		}
		return err
	}))
	return files
}

func TestApplyingTwiceAndRevertingLeavesNoTrace(t *testing.T) {
	venv, catalog := t.TempDir(), testCatalog(t, nil)
	dir := writeFiles(t, filepath.Join(venv, "lib/python3.12/site-packages"), release)
	for i, names := range [][]string{{"count"}, {"more"}, {"count", "more"}} {
		if change, err := open(t, venv).Apply(catalog, names, false); err != nil || change.Changed != (i < 2) {
			t.Fatalf("%v: %+v, %v", names, change, err)
		}
	}
	_, err := open(t, dir).Revert(catalog, []string{"count"})
	testkit.ErrorContains(t, err, "must go with count")
	testkit.Must(open(t, dir).Revert(catalog, []string{"more"}))(t)
	testkit.Equal(t, "A = 2\nC = 1\n", contents(t, dir)[first])
	testkit.Must(open(t, dir).Revert(catalog, nil))(t)
	testkit.Equal(t, release, contents(t, dir))
}

func TestApplyingIsAllOrNothing(t *testing.T) {
	for why, files := range map[string]map[string]string{
		"does not have the anchor": {second: "B = 3\n"},
		// Its bytecode cannot be removed, when the first file is written already.
		"not empty": {"vllm/sub/__pycache__/second.x.pyc/file": ""},
	} {
		dir := writeFiles(t, writeFiles(t, t.TempDir(), release), files)
		_, err := open(t, dir).Apply(testCatalog(t, nil), []string{"count"}, false)
		testkit.ErrorContains(t, err, why)
		if contents(t, dir)[first] != release[first] {
			t.Errorf("%s: the first file stays patched", why)
		}
	}
}

func TestAnUpgradeIsNoticedAndNeverUndone(t *testing.T) {
	dir, catalog := writeFiles(t, t.TempDir(), release), testCatalog(t, nil)
	wantState := func(want State) {
		t.Helper()
		if got := open(t, dir).Check(catalog, []string{"count"}); got[0].State != want {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
	wantState(Applies)
	_, err := open(t, dir).Apply(catalog, []string{"count"}, false)
	testkit.Check(t, err)
	wantState(Applied)

	const upgraded = "# new\nB = 1\n"
	writeFiles(t, dir, map[string]string{second: upgraded})
	wantState(Dropped)
	testkit.Equal(t, []string{"count"}, testkit.Must(open(t, dir).Apply(catalog, nil, false))(t).Dropped)
	wantState(Applied)
	if _, err := open(t, dir).Revert(catalog, nil); err != nil || contents(t, dir)[second] != upgraded {
		t.Errorf("got %q, %v", contents(t, dir)[second], err)
	}
}

// python runs this machine's Python with dir on its path.
func python(dir string) Runner {
	return func(ctx context.Context, command ...string) ([]byte, error) {
		cmd := exec.CommandContext(ctx, command[0], command[1:]...)
		cmd.Env = append(os.Environ(), "PYTHONPATH="+dir)
		return cmd.Output()
	}
}

func TestConfirmGoesByWhatPythonWouldRun(t *testing.T) {
	dir, store := writeFiles(t, t.TempDir(), release), Store{Dir: t.TempDir()}
	count, err := testCatalog(t, nil).Select([]string{"count"})
	testkit.Check(t, err)
	made, err := Prepare(t.Context(), python(dir), "id", count)
	testkit.Check(t, err)
	testkit.Check(t, store.Save("image", made))
	prepared := made.Prepared
	if found, _ := store.Find("image", count); prepared.Version.String() != "0.25.1" || !cmp.Equal(found, prepared) {
		t.Errorf("prepared %+v, found %+v", prepared, found)
	}
	testkit.ErrorContains(t, Confirm(t.Context(), python(dir), prepared.Files), "not the patched file")

	_, err = python(dir)(t.Context(), "python3", "-m", "compileall", "--invalidation-mode", "unchecked-hash", dir)
	testkit.Check(t, err)
	for _, file := range prepared.Files {
		testkit.Check(t, os.Rename(store.Path(file), file.Target))
	}
	testkit.ErrorContains(t, Confirm(t.Context(), python(dir), prepared.Files), "stale bytecode")
	testkit.Check(t, os.RemoveAll(filepath.Join(dir, "vllm/__pycache__")))
	testkit.Check(t, os.RemoveAll(filepath.Join(dir, "vllm/sub/__pycache__")))
	testkit.Check(t, Confirm(t.Context(), python(dir), prepared.Files))

	if _, found := store.Find("image", count); found {
		t.Error("a record without its files still counts")
	}
}
