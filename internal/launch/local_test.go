package launch_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"club/internal/docker"
	"club/internal/launch"
	"club/internal/progress"
	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/variant"
)

// llamaImage is a Docker whose one image takes the given flags.
type llamaImage struct {
	flags []string
	asked int
}

func (*llamaImage) Image(context.Context, string) (docker.Image, error) {
	return docker.Image{ID: "sha256:1"}, nil
}

func (*llamaImage) MissingExternals(context.Context, docker.Spec) []error { return nil }

func (i *llamaImage) Ask(context.Context, string, ...string) (help []byte, _ error) {
	i.asked++
	for _, name := range i.flags {
		help = fmt.Appendf(help, "--%s VALUE\n", name)
	}
	return append(help, "--model FILE\n--port N\n--metrics\n"...), nil
}

// llamaMachine has the variant "mine": llama.cpp's own image, with weights and no flags.
func llamaMachine(t *testing.T) *launch.Planner {
	model := testkit.WriteFile(t, filepath.Join(t.TempDir(), "model.gguf"), hubtest.GGUF(64))
	text := "engine: llama.cpp\nimage: ghcr.io/ggml-org/llama.cpp:server\ngpus: 0\nserved-name: m\nmodel: " + model
	p := machine{files: map[string]string{"variants/mine.yaml": text}}.planner(t)
	p.CacheDir = t.TempDir()
	return p
}

func TestAnImagesOwnAnswerOverrulesAnotherBuildsCatalog(t *testing.T) {
	p := llamaMachine(t)
	request := launch.Request{Variant: "mine", Overrides: variant.Overrides{Set: []string{"ctx-sizes=1", "novelty=1"}}}
	l, err := plan(t, p, request)
	if err == nil {
		t.Fatal("the typo passed")
	}
	wantWarning(t, l, "novelty")

	local := p.Local(&llamaImage{flags: []string{"ctx-sizes", "novelty", "host"}}, func(progress.Event) {})
	l = testkit.Must(local.Plan(t.Context(), request, docker.Info{}, nil))(t)
	testkit.Check(t, l.Err())
	wantWarning(t, l, "")
}

func TestAnImageIsAskedOnceAndItsAnswerIsStoredOnlyBySave(t *testing.T) {
	p, image := llamaMachine(t), &llamaImage{}
	planTwice := func() *launch.Local {
		local := p.Local(image, func(progress.Event) {})
		for range 2 {
			testkit.Must(local.Plan(t.Context(), launch.Request{Variant: "mine"}, docker.Info{}, nil))(t)
		}
		return local
	}
	local := planTwice()
	testkit.Equal(t, 0, len(testkit.Must(os.ReadDir(p.CacheDir))(t)))
	testkit.Check(t, local.Save())
	planTwice()
	testkit.Equal(t, 1, image.asked)
}
