package e2e

import (
	"os"
	"testing"

	"club/internal/testkit"
)

// The JSON and the exit codes of the commands that load a server.

func TestReleasedFieldsOfMeasuring(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a", "--no-verify", "--env", "STANDIN_TOKEN_DELAY=1ms")
	u.wantFields("bench",
		u.printed(0, quickBench("--shape", "code,prefill-90k", "--label", "first")...),
		u.printed(0, quickBench("--streams", "1,2", "--floor", "1")...))
	u.wantFields("top", u.printed(0, "top", "--count", "2", "--interval", "100ms"))
	u.wantFields("stress", u.printed(0, "stress", "--only", "needle-full"))

	endless := u.command("bench", "--json", "--warmups", "1000").start().reaches("Measuring")
	u.check(endless.Process.Signal(os.Interrupt))
	u.wantFields("bench when interrupted", endless.exits(130).stdout.String())
}

func TestReleasedFieldsOfASweep(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a", "--no-verify")
	u.wantFields("bench --sweep", u.printed(0, quickBench("--shape", "code", "--sweep", "max-num-seqs=4")...))
}

func TestReleasedFieldsOfASoak(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a", "--no-verify", "--set", "tool-call-parser=null") // tool calls are not timed
	u.wantValues("soak", u.printed(4, "soak", "--duration", "1ms"), `{"verdict": "inconclusive"}`)

	// The three figures of drift need enough replies, which take longer on a busy machine.
	var soak *command
	for _, duration := range []string{"2s", "5s", "20s"} {
		soak = u.command("soak", "--json", "--duration", duration, "--context", "4000", "--output", "soak.json").start()
		soak.wait() // its verdict on speed could be any
		report := decode[struct{ Drift map[string]any }](soak)
		if len(report.Drift) >= 3 {
			break
		}
	}
	u.wantFields("soak", soak.stdout.String())
	u.wantValues("soak.json", string(testkit.Must(os.ReadFile(u.path("soak.json")))(t)), soak.stdout.String())
}

func TestReleasedFieldsWhenTheServerDies(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a", "--no-verify", "--env", "STANDIN_FIRST_TOKEN=500ms")
	bench := u.command("bench", "--json", "--streams", "2", "--rounds", "100").start().reaches("Measuring")
	soak := u.command("soak", "--json", "--streams", "1").start().reaches("Soaking the server")
	stress := u.command("stress", "--json").start().reaches("Stressing the server")
	u.check(engine.ContainerKill(t.Context(), u.onlyContainer().ID, "KILL"))

	u.wantFields("bench when it fails", bench.exits(1).stdout.String())
	u.wantFields("soak when it fails", soak.exits(1).stdout.String())
	u.wantFields("stress when it fails", stress.exits(1).stdout.String())
}
