package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/image"

	"club/internal/testkit"
)

const asking = "Asking the image for its flags"

// retag gives an image a name that club has no catalog for.
func (u *user) retag(name string) string {
	other := fmt.Sprintf("club-%s:own", u.slot)
	u.check(engine.ImageTag(u.Context(), name, other))
	u.Cleanup(func() { _, _ = engine.ImageRemove(context.WithoutCancel(u.Context()), other, image.RemoveOptions{}) })
	return other
}

func (c *command) asked(want bool) *command {
	c.user.Helper()
	if got := strings.Contains(c.stderr.String(), asking); got != want {
		c.user.Errorf("the image was asked: %t, in: %s", got, c)
	}
	return c
}

func TestAWrongFlagIsRefusedWhileTheOldVariantServes(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a")
	u.variant("typo", "extends: a\nimage: vllm/vllm-openai:v0.25.1\nargs:\n  kv-cache-dtype: k8v4")
	for _, verb := range []string{"up", "render"} {
		u.run(2, verb, "typo", "--set", "enable-log-stats=true").
			says("typo.yaml:4", `did you mean "turboquant_k8v4"`, `did you mean "disable-log-stats"`, "--allow flags")
	}
	u.wantServing("a")
}

func TestAnImageThatCannotSayIsAskedOnceAndStillStarts(t *testing.T) {
	u := newUser(t)
	u.check(os.Remove(u.path("flags")))
	u.run(0, "up", "a").asked(true).says("could not list its flags")
	u.run(0, "up", "b").asked(false).says("could not list its flags")
	u.wantServing("b")
}

func TestAnotherLlamaCppImageIsAskedOnce(t *testing.T) {
	u := newRealUser(t)
	own := u.retag(decode[struct{ Image string }](u.run(0, "show", "cpu", "--json")).Image)
	u.variant("own", "extends: cpu\nimage: "+own)
	wrong := []string{"up", "own", "--set", "split-mod=row"}
	u.run(2, wrong...).asked(true).says(own + ` has no flag "split-mod" (did you mean "split-mode"?)`)
	u.run(2, wrong...).asked(false).says(`did you mean "split-mode"`)

	kept := testkit.Must(filepath.Glob(u.path("flags/*.json")))(u)
	if len(kept) != 1 {
		t.Fatalf("the cache holds %q", kept)
	}
	u.check(os.WriteFile(kept[0], []byte("{"), 0o644))
	u.run(0, "up", "own", "--dry-run").asked(true)
	u.wantNothing()
}

func TestTheShellCompletesFlagsAndRules(t *testing.T) {
	u := newUser(t)
	for typed, want := range map[string]string{
		"up dual --set max-model":                    "max-model-len=\n:6",
		"up dual --set kv-cache-dtype=turboquant_k8": "kv-cache-dtype=turboquant_k8v4\n:4",
		"render cpu --set ctx-s":                     "ctx-size=\n:6",
		"up --set max-model":                         "max-model-len=\n:6",
		"up dual --allow fit,fla":                    "fit,flags\n",
	} {
		c := u.command()
		c.Args = append([]string{clubBinary, "__complete"}, strings.Fields(typed)...)
		c.start().exits(0).says(want)
	}
}
