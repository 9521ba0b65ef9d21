package kube_test

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"

	"club/internal/export/kube"
	"club/internal/launch"
	"club/internal/patch"
	"club/internal/testkit"
	"club/internal/variant"
	"club/internal/variant/settings"
	"club/patches"
	"club/variants"
)

// planner has no Rig or Host, so asking for this machine's panics.
func planner(t *testing.T, shell ...string) *launch.Planner {
	t.Helper()
	dir := t.TempDir()
	registry := testkit.Must(variant.Open(variants.FS, dir))(t)
	s := testkit.Must(settings.Load(shell, filepath.Join(dir, ".env"), false))(t)
	catalog := testkit.Must(patch.Open(patches.FS, dir))(t)
	return &launch.Planner{
		Registry: registry, Settings: s, Slot: launch.DefaultSlot, Patches: catalog, PatchStore: patch.Store{Dir: dir},
	}
}

func options(replicas, nodes int) kube.Options {
	return kube.Options{Replicas: replicas, Nodes: nodes, ClubImage: "club:1.0.0", VolumeSize: "100Gi", Secret: "club"}
}

func plan(t *testing.T, p *launch.Planner, name string, o kube.Options) (*launch.Launch, error) {
	l, err := o.Plan(t.Context(), p, launch.Request{Variant: name}, nil)
	if err == nil {
		err = l.Err()
	}
	return l, err
}

func render(t *testing.T, p *launch.Planner, name string, o kube.Options) []byte {
	t.Helper()
	l := testkit.Must(plan(t, p, name, o))(t)
	return l.File
}

func own(t *testing.T, text string) string {
	t.Helper()
	return testkit.WriteFile(t, filepath.Join(t.TempDir(), "mine.yaml"), text)
}

type manifest struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct {
		Selector map[string]any
		Template template
		Group    struct {
			Leader template `yaml:"leaderTemplate"`
			Worker template `yaml:"workerTemplate"`
		} `yaml:"leaderWorkerTemplate"`
	}
}

type template struct {
	Metadata struct{ Labels map[string]any }
	Spec     struct {
		Init       []container `yaml:"initContainers"`
		Containers []container
	}
}

type container struct {
	Command, Args []string
	Env           []struct {
		Name, Value string
		From        map[string]map[string]any `yaml:"valueFrom"`
	}
	Resources struct{ Limits map[string]int }
	Startup   map[string]any `yaml:"startupProbe"`
}

func (c container) flag(name string) string {
	if i := slices.Index(c.Args, name); i >= 0 {
		return c.Args[i+1]
	}
	return ""
}

func decode[T any](t *testing.T, file []byte) (documents []T) {
	t.Helper()
	for decoder := yaml.NewDecoder(bytes.NewReader(file)); ; {
		var document T
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents
		}
		testkit.Check(t, err)
		documents = append(documents, document)
	}
}

func byKind(t *testing.T, file []byte) map[string]manifest {
	t.Helper()
	kinds := map[string]manifest{}
	for _, m := range decode[manifest](t, file) {
		kinds[m.Kind] = m
	}
	return kinds
}

func server(t *testing.T, file []byte) container {
	t.Helper()
	return byKind(t, file)["Deployment"].Spec.Template.Spec.Containers[0]
}
