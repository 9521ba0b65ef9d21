package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"club/internal/switcher"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
)

// newRealUser runs llama.cpp.
func newRealUser(tb testing.TB) *user {
	u := newUserWithWeights(tb)
	// Two threads that share busy cores spin on each other, and are many times slower than one.
	u.write("override.yaml", "env: {LLAMA_ARG_THREADS: 1}")
	return u
}

// newParallelRealUser reaches Docker through a proxy, so that its engine's one thread leaves no core idle.
func newParallelRealUser(t *testing.T) *user {
	t.Parallel()
	u := newRealUser(t)
	u.useProxy(newProxy(t))
	return u
}

// newUserWithWeights shares the weights that make has prepared.
func newUserWithWeights(tb testing.TB) *user {
	u := newDirectUser(tb)
	for setting, folder := range map[string]string{"MODEL_DIR": "models", "HF_HUB_CACHE": "downloads"} {
		path := testkit.Must(exec.CommandContext(tb.Context(), clubBinary, "folders", folder).Output())(tb)
		u.env = append(u.env, setting+"="+strings.TrimSpace(string(path)))
	}
	return u
}

func TestRealEngineSwitchesAndRollsBack(t *testing.T) {
	u := newParallelRealUser(t)
	u.variant("cpu-wide", "extends: cpu\nserved-name: wide\nargs: {ctx-size: 6144, parallel: 3}")

	if reply := u.runCurlLine(u.run(0, "up", "cpu").says("pass  quality")); !strings.Contains(reply, `"content"`) {
		t.Errorf("the curl line got %s", reply)
	}
	u.run(0, "switch", "cpu-wide").says(`serves "wide" with a context of 2048 tokens`)
	u.wantServing("cpu-wide")

	u.run(2, "switch", "cpu", "--set", "cache-type-k=q9_9").
		says(`cache-type-k cannot be "q9_9"`, "q8_0", "--allow flags")
	failed := u.run(1, "switch", "cpu", "--json", "--set", "cache-type-k=q9_9", "--allow", "flags")
	result := decode[switcher.Result](failed)
	if result.Diagnosis.Cause != "bad-flag-value" || !strings.Contains(result.Diagnosis.Line, "q9_9") {
		t.Errorf("got %+v", result.Diagnosis)
	}
	u.wantServing("cpu-wide")
}

func TestRealEngineThatFallsBackToTheCPUFails(t *testing.T) {
	u := newParallelRealUser(t) // whose proxy lets Docker start it without the card
	u.variant("on-card", `extends: cpu
gpus: 1
args: {n-gpu-layers: 99}
verify: {essay-tokens: 40, recall-tokens: 100}`)
	u.run(1, "up", "on-card", "--rig", u.rigFile(u.ownCards(rigtest.NVLink()))).
		says("fail  patches", "llama.cpp runs on the CPU and not on its cards")
	u.wantNothing()
}
