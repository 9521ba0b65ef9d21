package launch_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"club/internal/docker"
	"club/internal/launch"
	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/testkit"
	"club/internal/variant"
)

// pythonImage is a Docker whose one image has a vLLM of one module.
type pythonImage struct {
	llamaImage
	version, source string
}

func (i *pythonImage) Ask(context.Context, string, ...string) ([]byte, error) {
	module := map[string]any{"path": "/site/vllm/a.py", "source": []byte(i.source)}
	return json.Marshal(map[string]any{"version": i.version, "modules": map[string]any{"vllm/a.py": module}})
}

// planPatched plans a variant with the patches "early", which 0.29.0 has taken in, and "late".
func planPatched(t *testing.T, image *pythonImage, flags variant.Overrides) *launch.Launch {
	t.Helper()
	m := mine("patches: [early, late]")
	m.files["patches/early/patch.yaml"] = "{fixed-in: 0.29.0, edits: [{file: vllm/a.py, find: A, replace: a}]}"
	m.files["patches/late/patch.yaml"] = "edits: [{file: vllm/a.py, find: B, replace: b}]"
	local := m.planner(t).Local(image, func(progress.Event) {})
	request := launch.Request{Variant: "mine", Overrides: flags}
	return testkit.Must(local.Plan(t.Context(), request, docker.Info{ClassicGPUs: true}, nil))(t)
}

func patchProblems(l *launch.Launch) (text string) {
	for _, problem := range remedy.Problems(l.Err()) {
		if strings.Contains(problem.Text, "patch") {
			text += problem.Text + problem.Next
		}
	}
	return text
}

func TestAPatchThatAReleaseHasTakenInIsLeftOut(t *testing.T) {
	for _, tag := range []string{"v0.29.0", "nightly"} {
		flags := variant.Overrides{Image: "vllm/vllm-openai:" + tag}
		l := planPatched(t, &pythonImage{version: "0.29.0", source: "a B"}, flags)
		wantWarning(t, l, "has the fix of the patch early")
		testkit.Equal(t, "", patchProblems(l))
		testkit.Equal(t, []string{"late"}, l.Variant.Patches)
		testkit.Equal(t, 1, len(l.PatchedFiles))
	}
}

func TestEachPatchThatDoesNotApplyIsNamedWithAWayOut(t *testing.T) {
	image := &pythonImage{version: "0.27.1", source: "rewritten"}
	flags := variant.Overrides{Image: "vllm/vllm-openai:v0.27.1"}
	testkit.Contains(t, patchProblems(planPatched(t, image, flags)), "--without-patch early", "--without-patch late")

	flags.WithoutPatches = []string{"early", "late"}
	l := planPatched(t, image, flags)
	testkit.Equal(t, "", patchProblems(l))
	testkit.Equal(t, 0, len(l.Variant.Patches))
	testkit.Equal(t, "club up mine --image vllm/vllm-openai:v0.27.1 --without-patch early --without-patch late",
		l.Request.Command(l.Slot))
}
