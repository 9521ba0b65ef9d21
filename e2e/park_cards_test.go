package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"club/internal/switcher/park"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
)

var cardImageMade sync.Once

// makeCardImage has a stand-in for the driver, and no more of vLLM than the patches look for.
func (u *user) makeCardImage() {
	library := u.path("libcuda.so.1")
	u.check(exec.CommandContext(u.Context(), "cc", "-shared", "-fPIC", "-o", library, "testdata/libcuda.c").Run())
	u.makePythonImage(cardImage, map[string]string{
		"bin/vllm":         "#!/bin/sh\nshift\nexec /standin \"$@\"",
		"lib/libcuda.so.1": string(testkit.Must(os.ReadFile(library))(u)),
		sitePackages + "vllm/entrypoints/launcher.py": "async def serve_http():\n" +
			"    server_task = loop.create_task(server.serve())\n",
		sitePackages + "vllm/v1/worker/gpu_model_runner.py": "class Runner:\n" +
			"    def post_kv_cache_wake_up(self) -> None:\n        self.init_fp8_kv_scales()\n",
	})
}

// newCardUser has the variants one and two, which take some cards of a rig from a file. The helper,
// the patches and Docker are real.
func newCardUser(t *testing.T, cards, env string) (u *user, rig string) {
	u = newUser(t)
	cardImageMade.Do(u.makeCardImage)
	u.variant("one", fmt.Sprintf("extends: a\nimage: %s\ngpus: %s\nargs: {gpu-memory-utilization: 0.01}\nenv: {%s}",
		cardImage, cards, env))
	u.variant("two", "extends: one\nserved-name: model-b")
	machine := u.ownCards(rigtest.PCIe())
	machine.Driver = "580.95"
	u.env = append(u.env, "PARK=on")
	return u, "--rig=" + u.rigFile(machine)
}

func (u *user) wantParkedBy(way park.Way) {
	u.Helper()
	if parked := u.status().Parked; len(parked) != 1 || parked[0].Way != way {
		u.Fatalf("want one variant parked by %s, got %+v", way, parked)
	}
}

func TestOneCardIsParkedInTheBestWayThatItWasStartedFor(t *testing.T) {
	u, rig := newCardUser(t, "1", "")
	u.run(0, "up", "one", rig, "--park=off")
	u.run(0, "up", "one", rig).says("Nothing to change", "add --restart once")
	u.run(0, "switch", "two", rig, "--dry-run").says("by the driver's checkpoint", "no sleep, as it was not set up")
	u.run(0, "render", "two", rig).says("--enable-sleep-mode", "/launcher.py", "/gpu_model_runner.py")
	u.run(0, "switch", "two", rig)
	u.wantParkedBy(park.Checkpoint)
	if env := strings.Join(u.containerOf("two").Config.Env, " "); strings.Contains(env, "DEV_MODE") {
		t.Errorf("vLLM's admin routes are open: %s", env)
	}

	u.resumes("one", "switch", "one", rig)
	u.wantParkedBy(park.Both)
	u.resumes("two", "switch", "two", rig, "--park=off")
	u.wantServing("two")
	u.run(0, "logs").says("standin: sleep", "standin: wake")
}

func TestTwoCardsAreParkedBySleepIfTheNextVariantFits(t *testing.T) {
	u, rig := newCardUser(t, "2", "")
	u.run(0, "up", "one", rig)
	u.run(0, "switch", "two", rig, "--dry-run").says("by vLLM's sleep, which leaves about 1.1 GiB", "no checkpoint")
	u.run(0, "switch", "two", rig, "--dry-run", "--set", "gpu-memory-utilization=0.96").
		says("stop one, which cannot be parked", "would not fit on the cards")
	u.run(0, "switch", "two", rig)
	u.wantParkedBy(park.Sleep)
	u.resumes("one", "switch", "one", rig)
	u.wantServing("one", "two")
}

func TestOnlyThePartThatFailsIsGivenUp(t *testing.T) {
	for env, left := range map[string]park.Way{
		"STANDIN_WAKE_ERROR: no attribute zero_": park.Checkpoint, "STANDIN_CUDA_FAILS: Restore": park.Sleep,
	} {
		t.Run(env, func(t *testing.T) {
			u, rig := newCardUser(t, "1", env)
			u.run(0, "up", "one", rig)
			u.run(0, "switch", "two", rig)
			_, cause, _ := strings.Cut(env, ": ")
			u.boots("one", "switch", "one", rig).says("boots afresh", cause)
			u.boots("two", "switch", "two", rig).says("has failed here before")
			u.wantParkedBy(left)
			u.resumes("one", "switch", "one", rig)
		})
	}
}

func TestACardThatCannotBeCheckpointedIsStopped(t *testing.T) {
	u, rig := newCardUser(t, "1", "STANDIN_CUDA_FAILS: Checkpoint")
	u.run(0, "up", "one", rig)
	u.run(0, "switch", "two", rig).says("one could not be parked, so it is stopped", "operation not supported")
	u.wantServing("two")
}

func TestAnImageThatTakesNoPatchStartsWithoutSleep(t *testing.T) {
	u := newUser(t)
	u.variant("bare", "extends: a\ngpus: 1")
	u.run(0, "up", "bare", "--park", "--rig", u.rigFile(u.ownCards(rigtest.OneCard()))).says("is not set up to sleep")
	u.wantServing("bare")
}
