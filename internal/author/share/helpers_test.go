package share_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"club/internal/author/share"
	"club/internal/doctor/report"
	"club/internal/launch"
	"club/internal/measure/results"
	"club/internal/patch"
	"club/internal/switcher/state"
	"club/internal/testkit"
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
	testkit.Check(t, os.Mkdir(filepath.Join(u.dir, "variants"), 0o755))
	for name, text := range files {
		testkit.WriteFile(t, filepath.Join(u.dir, name), text)
	}
	return u
}

func mine(t *testing.T, text string) user {
	return newUser(t, map[string]string{"variants/mine.yaml": "extends: dual\n" + text})
}

func (u user) share(options share.Options) (share.Result, error) {
	registry := testkit.Must(variant.Open(variants.FS, u.dir))(u)
	catalog := testkit.Must(patch.Open(patches.FS, u.dir))(u)
	planner := &launch.Planner{
		Registry: registry, Patches: catalog, Slot: launch.DefaultSlot,
		Store: weights.Store{Cache: filepath.Join(u.dir, "hub")},
		Rig:   func(context.Context) (topology.Rig, error) { return rigtest.NVLink(), nil },
	}
	if options.Output == "" {
		options.Output = filepath.Join(u.dir, "out")
	}
	observer := &report.Observer{
		Planner: planner, State: state.Store{Dir: u.dir}, Benchmark: results.In(u.dir).ReportSection,
	}
	return share.Share(u.Context(), observer, options)
}

func (u user) shareMine() share.Result {
	u.Helper()
	return testkit.Must(u.share(share.Options{Variant: "mine", Force: true}))(u)
}

func (u user) read(name string) string {
	u.Helper()
	return string(testkit.Must(os.ReadFile(filepath.Join(u.dir, name)))(u))
}
