package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"

	"club/internal/measure/soak"
	"club/internal/measure/stress"
)

func TestStressPassesAHealthyVariantAndFailsASickOne(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a", "--no-verify", "--set", "language-model-only=true")
	report := decode[stress.Report](u.run(0, "stress", "--json"))
	if !report.OK || len(report.Checks) != len(stress.Names()) {
		t.Errorf("got %#v", report)
	}
	u.run(2, "stress", "--only", "needle-ful").says("needle-full")
	u.run(2, "stress", "--context", "64000").says("32000")

	u.run(0, "up", "a", "--no-verify", "--env", "STANDIN_MODE=long-prompt-collapse")
	u.run(1, "stress", "--url", u.url(), "--only", "coding,needle-full").says("pass  coding", "fail  needle-full")
}

// soaking starts a soak that would go on for hours, and waits for its first replies.
func (u *user) soaking(args ...string) *command {
	u.Helper()
	output := u.path("soak.json")
	_ = os.Remove(output) // of an earlier run, if any
	forHours := []string{"soak", "--duration", "8h", "--streams", "1", "--json", "--output", output}
	c := u.command(append(forHours, args...)...).start()
	u.eventually("the soak has saved some replies", func() bool {
		var report soak.Report
		data, _ := os.ReadFile(output)
		return json.Unmarshal(data, &report) == nil && report.Replies > 0
	})
	return c
}

func TestSoakEndsWithAVerdictHoweverItEnds(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a", "--no-verify")
	u.run(2, "soak", "--streams", "0").says("--streams")
	u.run(2, "soak", "--output", u.path("missing/soak.json")).says("--output")
	u.run(4, "soak", "--duration", "1ms").says("Verdict: inconclusive")

	interrupted := u.soaking()
	u.check(interrupted.Process.Signal(os.Interrupt))
	interrupted.wait() // on a busy machine its verdict on speed could be any
	report := decode[soak.Report](interrupted)
	if report.State != soak.Interrupted || report.ToolCalls == 0 || len(report.Faults) > 0 {
		t.Errorf("got %s", interrupted)
	}

	restarted := u.soaking("--url", u.url())
	u.check(engine.ContainerRestart(u.Context(), u.onlyContainer().ID, container.StopOptions{Timeout: new(0)}))
	report = decode[soak.Report](restarted.exits(1))
	if report.State != soak.Stopped || !strings.HasPrefix(string(report.Cause), "server-") {
		t.Errorf("got %s", restarted)
	}
}
