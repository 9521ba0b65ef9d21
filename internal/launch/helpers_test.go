package launch_test

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compose-spec/compose-go/v2/types"

	"club/internal/compose"
	"club/internal/launch"
	"club/internal/patch"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/variant/settings"
	"club/internal/weights"
	"club/patches"
	"club/variants"
)

// machine is a rig (NVLink if not given) with its user's files and shell.
type machine struct {
	rig   topology.Rig
	host  launch.Host
	slot  launch.Slot
	files map[string]string
	shell []string
}

// mine is a machine with the variant "mine", whose text starts at line 2.
func mine(text string) machine {
	return machine{files: map[string]string{"variants/mine.yaml": "extends: dual\n" + text}}
}

func (m machine) planner(t *testing.T) *launch.Planner {
	t.Helper()
	dir := t.TempDir()
	for name, text := range m.files {
		path := filepath.Join(dir, name)
		testkit.WriteFile(t, path, text)
	}
	registry := testkit.Must(variant.Open(variants.FS, dir))(t)
	s := testkit.Must(settings.Load(m.shell, filepath.Join(dir, ".env"), false))(t)
	if m.rig.Format == 0 {
		m.rig = rigtest.NVLink()
	}
	catalog := testkit.Must(patch.Open(patches.FS, dir))(t)
	return &launch.Planner{
		Patches: catalog, PatchStore: patch.Store{Dir: filepath.Join(dir, "patched")},
		Registry: registry, Settings: s, Slot: cmp.Or(m.slot, launch.DefaultSlot),
		Store: weights.Store{ModelDir: filepath.Join(dir, "models"), Cache: filepath.Join(dir, "hub")},
		Rig:   func(context.Context) (topology.Rig, error) { return m.rig, nil },
		Host:  func(context.Context) launch.Host { return m.host },
	}
}

// plan counts a refusal among the findings as an error too.
func plan(t *testing.T, p *launch.Planner, request launch.Request) (*launch.Launch, error) {
	l, err := p.Plan(t.Context(), request)
	if err == nil {
		err = l.Err()
	}
	return l, err
}

// launch returns a launch and its service, as Compose reads the rendered file.
func (m machine) launch(t *testing.T, name string, flags variant.Overrides) (*launch.Launch, service) {
	t.Helper()
	l := testkit.Must(plan(t, m.planner(t), launch.Request{Variant: name, Overrides: flags}))(t)
	return l, serviceOf(t, l)
}

type service struct{ types.ServiceConfig }

func serviceOf(t *testing.T, l *launch.Launch) service {
	t.Helper()
	validated := l.Variant
	validated.Compose = map[string]any{"any": "key"} // has Load apply Compose's schema
	project := testkit.Must(compose.Load(t.Context(), l.File, validated))(t)
	return service{project.Services[compose.Service]}
}

func (s service) env(name string) string { return *cmp.Or(s.Environment[name], new("")) }

func (s service) has(word string) bool { return slices.Contains(s.Command, word) }

// flag returns the word after a flag, or "" if the flag is not there.
func (s service) flag(name string) string {
	if i := slices.Index(s.Command, "--"+name); i >= 0 {
		return s.Command[i+1]
	}
	return ""
}

// link sums up the three settings that a link decides.
func (s service) link() string {
	var words []string
	for _, name := range []string{"NCCL_P2P_LEVEL", "NCCL_P2P_DISABLE"} {
		if value, set := s.Environment[name]; set {
			words = append(words, name+"="+*value)
		}
	}
	if s.has("--disable-custom-all-reduce") {
		words = append(words, "--disable-custom-all-reduce")
	}
	return strings.TrimSpace(strings.Join(append(words, s.env("PYTORCH_CUDA_ALLOC_CONF")), " "))
}

func wantWarning(t *testing.T, l *launch.Launch, want string) {
	t.Helper()
	if got := strings.Join(l.Warnings, "\n"); !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("the warnings are %q, want %q", got, want)
	}
}
