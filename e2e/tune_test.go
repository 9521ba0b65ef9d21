package e2e

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"club/internal/cli/ui"
	"club/internal/measure/tune"
	"club/internal/switcher/state"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
)

// addTunable adds the variant slow, which takes one request at a time. Rules are as STANDIN_WHEN has them.
func (u *user) addTunable(rules string) {
	u.variant("slow", `
extends: a
args: {max-num-seqs: 1, tool-call-parser: null, reasoning-parser: null, speculative-config: null}
verify: {essay-tokens: 150, recall-tokens: 400}
env: {STANDIN_TOKEN_DELAY: 100us, STANDIN_FIRST_TOKEN: 40ms, STANDIN_WHEN: "`+rules+`"}`)
}

func outcomes(report tune.Report) map[string]tune.Outcome {
	all := map[string]tune.Outcome{}
	for _, trial := range report.Trials {
		all[trial.Title()] = trial.Outcome
	}
	return all
}

// bootsOfTrials counts them by their settings.
func (u *user) bootsOfTrials() map[string]int {
	boots := map[string]int{}
	for _, entry := range decode[[]state.Switch](u.run(0, "history", "--json")) {
		if entry.Experiment {
			boots[strings.Join(entry.Request.Set, " ")]++
		}
	}
	return boots
}

func TestTunePicksTheBestSoundSetting(t *testing.T) {
	u := newUser(t)
	u.addTunable("max-num-seqs=8 STANDIN_MODE=late-garbage; max-num-seqs=6 STANDIN_EXIT=1; " +
		"kv-cache-dtype=fp8 STANDIN_MODE=other-wording STANDIN_FIRST_TOKEN=1ms")
	u.run(0, "up", "slow")
	original := u.onlyContainer().ID

	order := strings.Fields("tune slow --for batch --try kv-cache-dtype=fp8 --try max-num-seqs=1,8,6,4,many")
	c := u.run(0, append(order, "--json")...).says("away for up to 1h", "skip   max-num-seqs=many")
	tuned := decode[ui.Tuned](c)
	testkit.Equal(t, map[string]tune.Outcome{
		"the start":      tune.Measured,
		"max-num-seqs=8": tune.FailedGate, "max-num-seqs=6": tune.NotStarted, "max-num-seqs=4": tune.Measured,
		"max-num-seqs=4 kv-cache-dtype=fp8": tune.Disagrees,
		"max-num-seqs=many":                 tune.Excluded,
	}, outcomes(tuned.Report))
	if tuned.Best == nil || tuned.Best.Title() != "max-num-seqs=4" || !tuned.Restored {
		t.Fatalf("got %s", c)
	}
	u.wantServing("slow")
	if u.onlyContainer().ID != original {
		t.Error("the original is not the container that it was")
	}

	boots := u.bootsOfTrials()
	u.run(0, append(order, "--save", "fast")...).
		says("The best is max-num-seqs=4", "club share fast", "club compare 1 2")
	testkit.Equal(t, boots, u.bootsOfTrials())
	file := string(testkit.Must(os.ReadFile(u.path("variants/fast.yaml")))(t))
	testkit.Contains(t, file, "extends: slow", "max-num-seqs: 4", "total-tps-at-8-streams: ", "times the start's score")
	u.run(2, append(order, "--save", "fast")...).says("is taken")
	u.run(0, "compare", "1", "2").says("frontier")
	u.run(2, "switch", "-").says("no earlier variant")
}

func TestTuneFindsNoGainAmongEqualSettings(t *testing.T) {
	u := newUser(t)
	u.addTunable("")
	// Far longer than a busy machine delays a request.
	args := "tune slow --env STANDIN_FIRST_TOKEN=400ms --for batch --streams 1 --try max-num-seqs=2 --save fast"
	u.run(0, strings.Fields(args)...).says("No gain", "Nothing was saved")
	u.wantServing("slow")
	u.run(2, "show", "fast")
}

func TestAKilledTuneLosesNeitherTheServerNorItsTrials(t *testing.T) {
	u := newUser(t)
	u.addTunable("max-num-seqs=4 STANDIN_EXIT=1; max-num-seqs=8 STANDIN_BOOT=2s")
	u.run(0, "up", "b")
	url := u.serve()
	order := strings.Fields("tune slow --for batch --try max-num-seqs=4,8 --json")
	reachLastTrial := func() *command {
		c := u.command(order...).start().reaches("Trial 2")
		u.eventually("its container is there", func() bool { return u.bootsOfTrials()["max-num-seqs=8"] > 0 })
		return c
	}

	c := reachLastTrial()
	held := u.askMeanwhile(url, "model-b")
	u.check(c.Process.Kill())
	c.wait()
	u.wantAnswer(<-held, http.StatusOK, "Paris") // the gateway has brought the original back
	u.wantServing("b")

	c = reachLastTrial().says("goes on from 2 trials")
	u.check(c.Process.Signal(syscall.SIGINT))
	if stopped := decode[ui.Tuned](c.exits(130)); stopped.Ending != tune.Interrupted || len(stopped.Trials) != 2 {
		t.Errorf("got %s", c)
	}
	u.wantServing("b")

	if best := decode[ui.Tuned](u.run(0, order...)).Best; best == nil || best.Title() != "max-num-seqs=8" {
		t.Errorf("the best is %+v", best)
	}
	// The start has booted for its trial and for the rematch.
	if boots := u.bootsOfTrials(); boots["max-num-seqs=4"] != 1 || boots[""] != 2 {
		t.Errorf("the boots were %v", boots)
	}
	u.wantServing("b")
}

func TestStatusNamesTheTrialOfAKilledTune(t *testing.T) {
	u := newUser(t)
	u.addTunable("max-num-seqs=2 STANDIN_BOOT=1h")
	u.run(0, "up", "b")
	c := u.command(strings.Fields("tune slow --set max-num-seqs=2 --for batch")...).start()
	u.eventually("its container is there", func() bool { return len(u.containers()) == 2 })
	u.check(c.Process.Kill())
	c.wait()
	testkit.Contains(t, u.status().Detail, "a trial of a tune")
	u.run(0, "recover")
	u.wantServing("b")
}

func TestTuneKeepsToItsBudget(t *testing.T) {
	u := newUser(t)
	u.addTunable("max-num-seqs=8 STANDIN_BOOT=1h")
	u.run(0, "up", "slow")
	order := strings.Fields("tune --for agents --streams 2 --try max-num-seqs=8 --budget")
	u.run(2, append(order, "10ms")...).says("is too short", "give --budget")

	// The trial would boot for an hour. However slow the machine is, it is never begun or it is cut off.
	boot := u.lastSwitch().Took("boot") + u.lastSwitch().Took("gate")
	c := u.run(0, append(order, (4*boot+10*time.Second).String())...)
	c.says("turns/min", "no winner yet", "The budget")
	u.wantServing("slow")
}

func TestTheBudgetEndsAStartThatNeverAnswers(t *testing.T) {
	u := newUser(t)
	u.addTunable("max-num-seqs=2 STANDIN_BOOT=1h")
	u.run(0, "up", "b")
	u.run(0, strings.Fields("tune slow --set max-num-seqs=2 --for batch --budget 2s --fresh")...).
		says("without --fresh, with a larger --budget", "b is serving")
	u.wantServing("b")
}

func TestATrialThatIsKilledFromOutsideGetsAnotherChance(t *testing.T) {
	u := newUser(t)
	u.addTunable("max-num-seqs=8 STANDIN_BOOT=3s")
	u.run(0, "up", "slow")
	c := u.command(strings.Fields("tune --for batch --try max-num-seqs=8")...).start().reaches("Trial 1")
	u.eventually("its container is killed", func() bool {
		last := u.lastSwitch()
		return last.Experiment && engine.ContainerKill(t.Context(), last.Trial, "KILL") == nil
	})
	c.exits(0).says("cut-off", "The best is max-num-seqs=8")
}

func TestTuneTakesARunningFileByAnyOfItsNames(t *testing.T) {
	u := newUser(t)
	file := u.write("files/mine.yaml", "extends: a\n")
	u.run(0, "up", file, "--set", "max-num-seqs=3")
	for _, name := range []string{file, u.path("files") + "/../files/mine.yaml", "mine"} {
		plan := decode[tune.Plan](u.run(0, "tune", name, "--for", "batch", "--dry-run", "--json"))
		testkit.Contains(t, plan.Command, file, "--set max-num-seqs=3")
	}
}

func TestTuneProvesTheLongestContext(t *testing.T) {
	u := newUser(t)
	u.addTunable("max-model-len=8000 STANDIN_EXIT=1")
	c := u.run(0, "tune", "slow", "--set", "max-model-len=2000", "--for", "context", "--json")
	c.says("a prompt of 3600 tokens")
	if best := decode[ui.Tuned](c).Best; best == nil || *best.Score != 4000 {
		t.Errorf("got %s", c)
	}
	u.wantServing("slow")
}

func TestTunePlansWithoutABoot(t *testing.T) {
	u := newUser(t)
	rig := u.rigFile(u.ownCards(rigtest.PCIe()))
	plan := func(args ...string) (tries, skips []string) {
		p := decode[tune.Plan](u.run(0, append([]string{"tune", "--dry-run", "--json", "--rig", rig}, args...)...))
		for _, trial := range p.Excluded {
			skips = append(skips, trial.Title())
		}
		for _, knob := range p.Knobs {
			for _, change := range knob.Changes {
				tries = append(tries, strings.Join(change, " "))
			}
		}
		return slices.DeleteFunc(tries, func(title string) bool { return slices.Contains(skips, title) }), skips
	}
	u.variant("two", "extends: a\ngpus: 2\nargs: {max-num-seqs: 2}")
	tries, skips := plan("two", "--for", "batch")
	const depth = "speculative-config.num_speculative_tokens"
	testkit.Equal(t, []string{
		"max-num-seqs=32", "max-num-seqs=16", "max-num-seqs=8", depth + "=2", "speculative-config=null",
		"max-num-batched-tokens=8192", "kv-cache-dtype=fp8_e4m3",
	}, tries)
	testkit.Equal(t, []string{"link=p2p"}, skips)
	// With a drafter, this KV type silently writes garbage.
	tries, skips = plan("two", "--for", "chat", "--try", "kv-cache-dtype=turboquant_k8v4,fp8_e4m3,auto")
	testkit.Equal(t, []string{"kv-cache-dtype=fp8_e4m3", "kv-cache-dtype=auto"}, tries)
	testkit.Equal(t, []string{"kv-cache-dtype=turboquant_k8v4"}, skips)

	tries, skips = plan("a", "--set", "max-model-len=4000", "--for", "context", "--try", "max-model-len=3000,6000")
	testkit.Equal(t, []string{"max-model-len=6000"}, tries)
	testkit.Equal(t, []string{"max-model-len=3000"}, skips)

	for args, says := range map[string]string{
		"a":                                            "add --for",
		"a --for batches":                              `did you mean "batch"`,
		"a --for chat --streams 4":                     "one request at a time",
		"a --for chat --budget 99h":                    "--budget cannot be",
		"a --for chat --try seed":                      "--try max-num-seqs=2,4,8",
		"a --for chat --try max-num-seqs=many":         "nothing is left to try",
		"a --for chat --try max-num-seqs=4":            "has those values already",
		"a --for chat --try a_b=1 --try a-b=2":         "twice",
		"a --for chat --save b":                        "is taken",
		"two --for chat --save a --force --rig " + rig: "could not be saved as a",
		"a --for chat --try link=pcie":                 "two or more cards",
		"a --for chat --set runner=pooling":            "only chat models",
		"nothing-of-the-kind --for chat --json":        "nothing-of-the-kind",
	} {
		u.run(2, strings.Fields("tune "+args)...).says(says)
	}
	u.wantNothing()
}
