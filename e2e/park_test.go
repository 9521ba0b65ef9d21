package e2e

import (
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/docker/docker/api/types/container"

	"club/internal/launch"
	"club/internal/switcher"
	"club/internal/switcher/state"
	"club/internal/testkit"
)

// newParkingUser has b parked, and a serving.
func newParkingUser(t *testing.T) *user {
	u := newUser(t)
	u.env = append(u.env, "PARK=on")
	u.run(0, "up", "b")
	u.run(0, "switch", "a").says("Parking b (pause)")
	return u
}

func (u *user) containerOf(variant string) container.InspectResponse {
	u.Helper()
	all := u.containers()
	i := slices.IndexFunc(all, func(c container.InspectResponse) bool {
		return c.Config.Labels[launch.VariantLabel] == variant
	})
	if i < 0 {
		u.Fatalf("%s has no container", variant)
	}
	return all[i]
}

// runOf changes when a variant gets a new container, or its engine starts again.
func (u *user) runOf(variant string) string {
	u.Helper()
	c := u.containerOf(variant)
	return c.ID + c.State.StartedAt
}

// resumes runs a switch that must bring a variant back with no boot.
func (u *user) resumes(variant string, args ...string) *command {
	u.Helper()
	before := u.runOf(variant)
	c := u.run(0, args...).says("Resuming " + variant)
	if u.runOf(variant) != before {
		u.Fatalf("%s was started afresh: %s", variant, c)
	}
	return c
}

// boots runs a switch that must give a variant a new container.
func (u *user) boots(variant string, args ...string) *command {
	u.Helper()
	before := u.containerOf(variant).ID
	c := u.run(0, args...)
	if u.containerOf(variant).ID == before {
		u.Fatalf("%s has kept its container: %s", variant, c)
	}
	return c
}

// post sends the engine an empty request, and wants a status.
func (u *user) post(path string, status int) {
	u.Helper()
	request := testkit.Must(http.NewRequestWithContext(u.Context(), http.MethodPost, u.url()+path, nil))(u)
	response, err := http.DefaultClient.Do(request)
	u.check(err)
	defer response.Body.Close()
	testkit.Equal(u, status, response.StatusCode)
}

func (u *user) awaitIdleParking() {
	u.eventually("it is parked for being idle", func() bool {
		status := u.status()
		return status.Detail == "it is parked" && status.Switch == nil
	})
}

// wakesAs has the next engine that is unpaused come back in one of the stand-in's modes.
func (u *user) wakesAs(mode string) {
	u.proxy.set(func(w http.ResponseWriter, r *http.Request, docker http.Handler) {
		if change(r) != "unpause containers" {
			docker.ServeHTTP(w, r)
			return
		}
		u.proxy.set(nil)
		passOn(r, docker)
		u.post("/standin/mode/"+mode, http.StatusOK)
		w.WriteHeader(http.StatusNoContent)
	})
}

func TestRealEnginesAreParkedAndResumedOnOnePort(t *testing.T) {
	u := newParallelRealUser(t)
	u.variant("quick", "extends: cpu\nverify: {essay-tokens: 40, recall-tokens: 100}")
	u.variant("other", "extends: quick\nserved-name: other\nargs: {spec-type: ngram-simple}")
	u.run(0, "up", "quick", "--no-verify")
	u.run(0, "switch", "other", "--park", "--no-verify")
	u.wantParked("quick")
	if held := u.status().Parked[0].HostBytes; held < 10<<20 {
		t.Errorf("llama.cpp is said to hold %s", held)
	}
	u.resumes("quick", "switch", "-", "--park").says("pass  quality") // since it has never been through the gate
	u.resumes("other", "switch", "-", "--park", "--no-verify").says("other is unverified")
	result := decode[switcher.Result](u.resumes("quick", "switch", "-", "--park", "--json"))
	if result.Outcome != state.Verified || !result.Resumed || result.Checks != nil {
		t.Errorf("want a return that needed no gate, got %+v", result)
	}
	u.wantServing("quick", "other")
	u.run(0, "down").says("Stopped quick and other.")
	u.wantNothing()
}

func TestWhatIsParkedShowsAndIsResumedWithoutTheFlag(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "b", "--port", freePort(t))
	bURL := u.status().URL
	u.run(0, "switch", "a", "--park", "--dry-run").says("park b by pausing it, as it uses no card")
	u.run(0, "switch", "a", "--park")
	u.wantServing("a", "b")
	testkit.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", strings.TrimPrefix(bURL, "http://")))(t).Close()
	u.run(0, "status").says("parked", "of host memory")
	u.run(0, "list").says("[parked]")
	u.run(0, "switch", "-", "--dry-run").says("Would resume b", "stop a")

	// The older container stays, and the newer one goes.
	u.resumes("b", "switch", "-")
	u.wantServing("b")
	u.run(0, "history").says("b parked by pause")
	if last := u.lastSwitch(); !last.Resumed || last.Parked != "" {
		t.Errorf("got %+v", last)
	}
}

func TestARollbackResumesWhatWasParked(t *testing.T) {
	u := newParkingUser(t)
	u.variant("broken", "extends: a\nenv: {STANDIN_MODE: exclamations}")
	before := u.runOf("a")
	u.run(1, "switch", "broken").says("Resuming a", "All is as it was")
	testkit.Equal(t, before, u.runOf("a"))
	u.wantServing("a", "b")
}

func TestAParkedVariantKeepsItsNetworksAndItsKey(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "PARK=on", "VLLM_API_KEY=the-key")
	network := u.ownNetwork()
	u.variant("proxied", "extends: a\ncontainer: club-a\ncompose: {networks: {"+network+": {aliases: [llm]}}}")
	u.run(0, "up", "proxied")
	u.run(0, "switch", "a") // which wants the same container name
	u.resumes("proxied", "switch", "proxied")
	joined := u.containerOf("proxied").NetworkSettings.Networks
	if len(joined) != 2 || !slices.Contains(joined[network].Aliases, "llm") {
		t.Errorf("it is on %+v", joined)
	}
	testkit.Equal(t, switcher.Serving, u.status().State)
}

func TestAVariantThatHasChangedOrDiedIsNotResumed(t *testing.T) {
	for says, spoil := range map[string]func(*user){
		"its settings or its image have changed": func(u *user) { u.variant("b", "extends: a\nserved-name: new") },
		"config.json has changed": func(u *user) {
			file := u.path("model/config.json")
			saved := testkit.Must(os.Stat(file))(u).ModTime()
			u.write("model/config.json", string(testkit.Must(os.ReadFile(file))(u))+"\n")
			u.check(os.Chtimes(file, saved, saved))
		},
		"its container has stopped": func(u *user) {
			u.check(engine.ContainerKill(u.Context(), u.containerOf("b").ID, "KILL"))
			u.eventually("b is not listed", func() bool { return len(u.status().Parked) == 0 })
		},
		"there is no record": func(u *user) { u.check(os.RemoveAll(u.path("state/parking"))) },
	} {
		t.Run(says, func(t *testing.T) {
			u := newParkingUser(t)
			spoil(u)
			u.boots("b", "switch", "b").says("Removing the parked b", says)
			if strings.Contains(says, ".json") { // which a has read too
				u.wantServing("b")
			} else {
				u.wantServing("b", "a")
			}
		})
	}
}

func TestNothingThatIsParkedStartsAfterAReboot(t *testing.T) {
	u := newParkingUser(t)
	u.reboot()
	if b := u.containerOf("b"); b.State.Running {
		t.Errorf("b is %s", b.State.Status)
	}
	u.run(0, "recover")
	u.wantServing("a")
}

func TestABadReturnEndsInAFreshBootAndTurnsThatWayOff(t *testing.T) {
	for mode, says := range map[string]string{
		"exclamations": "the gate failed (completion", "low-acceptance": "tokens of a draft are accepted",
		"frozen": "it gave no reply in",
	} {
		t.Run(mode, func(t *testing.T) {
			u := newParkingUser(t)
			u.wakesAs(mode)
			u.boots("b", "switch", "b").says("b is not resumed, and boots afresh", says, "--retry-parking")
			u.wantServing("b", "a")
			u.run(0, "history").says("not resumed")

			u.run(0, "switch", "a").says("b cannot be parked: pause has failed here before")
			u.wantServing("a")
			u.run(0, "switch", "b", "--retry-parking")
			u.resumes("a", "switch", "a")
		})
	}
}

func TestAnEngineThatHasGoneBadIsNotParked(t *testing.T) {
	u := newParkingUser(t)
	u.post("/standin/mode/exclamations", http.StatusOK)
	u.resumes("b", "switch", "b").says("a could not be parked", "its engine has gone bad")
	u.wantServing("b")
}

func TestAnotherReplyIsJudgedByTheGate(t *testing.T) {
	u := newParkingUser(t)
	u.wakesAs("other-wording")
	u.resumes("b", "switch", "b").says("b may have come back wrong", "pass  quality")
	u.wantServing("b", "a")
}

func TestARollbackThatWakesIntoGarbageStartsAfresh(t *testing.T) {
	u := newParkingUser(t)
	u.variant("broken", "extends: a\nenv: {STANDIN_EXIT: 1}")
	u.wakesAs("exclamations")
	u.run(1, "switch", "broken").says("a is not resumed, and starts afresh")
	u.wantServing("a", "b")
}

func TestTooLittleMemoryStopsInsteadOfParking(t *testing.T) {
	u := newParkingUser(t)
	// On the CPU the weights go into host memory. This file takes no room on the disk.
	u.check(os.CopyFS(u.path("huge"), os.DirFS(u.path("model"))))
	u.check(os.Truncate(u.write("huge/more.bin", ""), 8<<40))
	u.variant("huge", "extends: a\nmodel: "+u.path("huge"))
	u.run(0, "switch", "huge").
		says("Removing the parked b: it was used longest ago", "a cannot be parked", "the host's memory would be")
	u.wantServing("huge")
}

func TestAnEngineThatSomeoneHasPutToSleepIsNotServing(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a", "--env", "VLLM_SERVER_DEV_MODE=1").says("opens routes that take no API key")
	gateway := u.serve()
	u.wantAnswer(ask(t.Context(), gateway, "default"), http.StatusOK, "Paris")
	u.post("/sleep", http.StatusOK)
	u.run(0, "status").says("has failed", "someone has put its engine to sleep")
	u.eventually("the gateway knows", func() bool {
		shown, _ := u.get(gateway + "/club/state")
		return strings.Contains(shown, "put its engine to sleep")
	})
	u.boots("a", "up")
	u.wantServing("a")
}

func TestTheGatewayParksOnDemandAndWhenIdle(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a")
	gateway := u.serve("--park", "--on-demand", "--idle", "2s")
	a := u.runOf("a")
	for _, model := range []string{"b", "a"} {
		u.wantAnswer(ask(t.Context(), gateway, model), http.StatusOK, "Paris")
	}
	u.awaitIdleParking()
	u.wantParked("a")
	u.run(0, "up", "a", "--dry-run").says("Would resume a")
	u.wantAnswer(ask(t.Context(), gateway, "default"), http.StatusOK, "Paris")
	testkit.Equal(t, a, u.runOf("a"))

	// After a reboot, the idle one starts on its network, with its restart policy.
	u.awaitIdleParking()
	u.reboot()
	u.check(u.gateway.Process.Signal(syscall.SIGTERM))
	u.run(0, "recover")
	u.wantServing("a")
}

func TestWhatWasParkedForBeingIdleOutlastsASwitch(t *testing.T) {
	u := newUser(t)
	u.variant("broken", "extends: a\nenv: {STANDIN_EXIT: 1}")
	u.run(0, "up", "a")
	u.serve("--park", "--idle", "1s")
	u.awaitIdleParking()
	u.check(u.gateway.Process.Signal(syscall.SIGTERM))
	u.run(1, "switch", "broken")
	u.run(0, "switch", "b")
	u.resumes("a", "switch", "a")
	u.wantServing("a")
}

func TestASlowSwitchSuggestsParkingOnce(t *testing.T) {
	const hint = "PARK=on"
	u := newUser(t)
	u.variant("slow", "extends: b\nenv: {STANDIN_BOOT: 20s}")
	u.run(0, "up", "b")
	quick := u.run(0, "switch", "a")
	u.run(0, "switch", "slow").says(hint)
	u.run(0, "switch", "a")
	for _, c := range []*command{quick, u.run(0, "switch", "slow")} {
		if strings.Contains(c.String(), hint) {
			t.Errorf("a needless hint in: %s", c)
		}
	}
}
