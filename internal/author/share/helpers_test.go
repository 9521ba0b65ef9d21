package share_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"club/internal/author/share"
	"club/internal/doctor/report"
	"club/internal/launch"
	"club/internal/measure/results"
	"club/internal/patch"
	"club/internal/switcher/state"
	"club/internal/testkit/rigtest"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/weights"
	"club/patches"
	"club/variants"
)

// user has a config folder, and has never started a container.
type user struct {
	*testing.T
	dir string
}

func newUser(t *testing.T, files map[string]string) user {
	u := user{t, t.TempDir()}
	must(t, os.Mkdir(filepath.Join(u.dir, "variants"), 0o755))
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(u.dir, name), []byte(text), 0o644))
	}
	return u
}

func mine(t *testing.T, text string) user {
	return newUser(t, map[string]string{"variants/mine.yaml": "extends: dual\n" + text})
}

func (u user) share(options share.Options) (share.Result, error) {
	registry, err := variant.Open(variants.FS, u.dir)
	must(u.T, err)
	catalog, err := patch.Open(patches.FS, u.dir)
	must(u.T, err)
	planner := &launch.Planner{
		Registry: registry, Patches: catalog, Slot: launch.DefaultSlot, Store: weights.Store{Cache: filepath.Join(u.dir, "hub")},
		Rig: func(context.Context) (topology.Rig, error) { return rigtest.NVLink(), nil },
	}
	if options.Output == "" {
		options.Output = filepath.Join(u.dir, "out")
	}
	observer := &report.Observer{Planner: planner, State: state.Store{Dir: u.dir}, Benchmark: results.In(u.dir).ReportSection}
	return share.Share(u.Context(), observer, options)
}

func (u user) shareMine() share.Result {
	u.Helper()
	result, err := u.share(share.Options{Variant: "mine", Force: true})
	must(u.T, err)
	return result
}

func (u user) read(name string) string {
	u.Helper()
	data, err := os.ReadFile(filepath.Join(u.dir, name))
	must(u.T, err)
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
