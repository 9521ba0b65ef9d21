package importer_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"club/internal/author/importer"
	"club/internal/launch"
	"club/internal/patch"
	"club/internal/testkit/rigtest"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/variant/settings"
	"club/internal/weights"
	"club/patches"
	"club/variants"
)

// machine is a user's folder, with a planner that works in it.
type machine struct {
	dir string
	rig topology.Rig
	*launch.Planner
}

func newMachine(t *testing.T, files map[string]string) *machine {
	t.Helper()
	m := &machine{dir: t.TempDir(), rig: rigtest.CrossedPairs()}
	for name, text := range files {
		m.write(t, name, text)
	}
	registry, err := variant.Open(variants.FS, m.dir)
	must(t, err)
	catalog, err := patch.Open(patches.FS, m.dir)
	must(t, err)
	m.Planner = &launch.Planner{
		Registry: registry, Settings: settings.Settings{}, Slot: launch.DefaultSlot,
		Patches: catalog, PatchStore: patch.Store{Dir: filepath.Join(m.dir, "patched")},
		Store: weights.Store{ModelDir: filepath.Join(m.dir, "model-dir"), Cache: filepath.Join(m.dir, "hub")},
		Rig:   func(context.Context) (topology.Rig, error) { return m.rig, nil },
		Host:  func(context.Context) launch.Host { return launch.Host{} },
	}
	return m
}

func (m *machine) write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(m.dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func (m *machine) try(t *testing.T, text, service string) (importer.Result, error) {
	im := importer.Importer{Registry: m.Registry, Store: m.Store, Environ: []string{"FROM_SHELL=7", "SHELL_TOKEN=hunter2-shell"}}
	return im.Import(t.Context(), importer.Request{Text: text, Origin: "source", Dir: m.dir, Name: "mine", Service: service})
}

// imported returns the launch of what an import wrote, so it must render too.
func (m *machine) imported(t *testing.T, text string) (*launch.Launch, importer.Result) {
	t.Helper()
	result, err := m.try(t, text, "")
	must(t, err)
	l, err := m.Plan(t.Context(), launch.Request{Variant: m.write(t, "mine.yaml", result.File)})
	if err != nil {
		t.Fatalf("%v\n%s", err, result.File)
	}
	return l, result
}

// values returns a variant's values by dotted key, with DIR for the user's folder.
func (m *machine) values(v variant.Variant) map[string]string {
	values := map[string]string{}
	for _, value := range v.Values {
		values[value.Key] = strings.ReplaceAll(value.Text, m.dir, "DIR")
	}
	return values
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
