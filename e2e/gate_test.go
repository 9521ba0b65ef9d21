package e2e

import (
	"os"
	"slices"
	"testing"
	"time"

	"club/internal/switcher"
	"club/internal/testkit/rigtest"
	"club/internal/testkit/standin"
	"club/internal/verify"
)

func TestEveryFaultFailsItsCheckAndEveryOddityPasses(t *testing.T) {
	for _, mode := range standin.Modes() {
		t.Run(mode.Name, func(t *testing.T) {
			u := newUser(t)
			u.variant("pair", "extends: a\ngpus: 2")
			if mode.Name == "frozen" {
				u.write("override.yaml", "verify: {first-token-timeout: 300ms, next-token-timeout: 300ms}")
			}
			rig := u.rigFile(u.ownCards(rigtest.NVLink()))
			args := []string{"up", "pair", "--json", "--rig", rig, "--env", "STANDIN_MODE=" + mode.Name}
			if mode.Fails == "" {
				result := decode[switcher.Result](u.run(0, args...))
				notPassed := func(c verify.Check) bool { return c.Result != verify.Pass }
				if len(result.Checks) != 8 || slices.ContainsFunc(result.Checks, notPassed) {
					t.Errorf("want eight passes, got %#v", result.Checks)
				}
				return
			}
			result := decode[switcher.Result](u.run(1, args...))
			isTheFailure := func(c verify.Check) bool { return c.Name == mode.Fails && c.Result == verify.Fail }
			if !slices.ContainsFunc(result.Checks, isTheFailure) {
				t.Errorf("want %s to fail, got %#v", mode.Fails, result.Checks)
			}
			u.wantNothing()
		})
	}
}

func TestOnlyTheGateMakesAVariantServing(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a", "--no-verify")
	if state := u.status().State; state != switcher.Unverified {
		t.Errorf("without the gate: %s", state)
	}
	if report := decode[verify.Report](u.run(0, "verify", "--json")); !report.OK || len(report.Checks) != 8 {
		t.Errorf("got %#v", report)
	}
	u.wantServing("a")

	u.run(0, "up", "b", "--no-verify", "--env", "STANDIN_MODE=late-loop")
	u.run(1, "verify").says("the essay loops")
	if state := u.status().State; state != switcher.Failed {
		t.Errorf("after failing the gate: %s", state)
	}
}

func TestVerifyTakesAnyServer(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a", "--no-verify", "--set", "speculative-config=null")
	u.run(0, "verify", "--url", u.url(), "--expect", "tools,reasoning").says("The gate passed")
	u.run(1, "verify", "--url", u.url(), "--expect", "speculative").says("fail  acceptance")
	u.run(1, "verify", "--url", u.url(), "--model", "another").says("fail  reachable")
	u.run(2, "verify", "--url", u.url(), "--expect", "tols").says("tools")

	u.run(0, "up", "a", "--no-verify", "--env", "STANDIN_MODE=frozen")
	u.run(1, "verify", "--url", u.url(), "--timeout", "300ms").says("--timeout")
}

func TestWeightsAreHeldToWhatTheyDidBefore(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a", "--env", "STANDIN_MODE=weak-model").says("note: asked to recall", "the parser is unproved")
	u.run(0, "up", "a")
	u.run(1, "up", "b", "--env", "STANDIN_MODE=weak-model").says("these weights are known to get it right")
	u.wantServing("a")

	// Other weights, under the same path.
	u.check(os.Chtimes(u.path("model/config.json"), time.Now(), time.Now()))
	u.run(0, "up", "b", "--env", "STANDIN_MODE=weak-model")
}
