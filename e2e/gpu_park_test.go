//go:build gpu

package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"club/internal/host"
	"club/internal/switcher"
	"club/internal/switcher/park"
	"club/internal/switcher/state"
	"club/internal/testkit"
	"club/internal/topology"
	"club/internal/verify"
)

var (
	otherVariant  = flag.String("other", "drafter", "the vLLM variant that takes turns with -variant")
	hybridVariant = flag.String("hybrid", "", "a variant for vLLM 0.25.1 with a hybrid model and an fp8 cache")
	parkingRounds = flag.Int("rounds", 10, "how often to switch there and back; twice at most by checkpoint")
	// The checkpoint comes first, while only one of the two keeps host memory for sleep.
	parkingWays = flag.String("ways", "checkpoint,sleep+checkpoint,sleep", "the ways of parking to time, in this order")
)

// parkFlags choose each way for a variant on one card.
var parkFlags = map[park.Way]string{
	park.Checkpoint: "--park=checkpoint", park.Both: "--park", park.Sleep: "--park=sleep",
}

func TestGPUParking(t *testing.T) {
	u := newGPUUser(t)
	stages := []stage{{"two variants", func(u *user) {
		u.run(0, "up", "small", "--park")
		u.Log(u.run(0, "switch", "drafter", "--park"))
		u.wantParkedBy(park.Both)
	}}, {"the same reply", func(u *user) {
		same := u.sameReplies(load{clients: 6, tokens: 37})
		u.Log(same)
		if same["doubts-alone"] > 0 {
			u.Error("an idle engine gives rise to doubt")
		}
	}}, {"no admin route is open", noAdminRouteIsOpen}}
	for _, way := range []park.Way{park.Checkpoint, park.Sleep, park.Both} {
		stages = append(stages, stage{string(way), func(u *user) { u.thereAndBack(way) }})
	}
	u.inTurn(t, append(stages, stage{"the gate after a return", func(u *user) {
		u.Log(u.run(0, "verify").says("pass  acceptance"))
	}}, stage{"down", downFreesTheCard}))
}

func noAdminRouteIsOpen(u *user) {
	for _, path := range []string{"/sleep", "/wake_up", "/is_sleeping", "/collective_rpc", "/server_info"} {
		u.post(path, http.StatusNotFound)
	}
}

func (u *user) thereAndBack(way park.Way) {
	for _, variant := range []string{"small", "drafter"} {
		c := u.resumes(variant, "switch", variant, parkFlags[way], "--json")
		if result := decode[switcher.Result](c); result.Checks != nil {
			u.Errorf("the reply was not the same: %s", c)
		}
		u.wantParkedBy(way)
	}
	u.wantServing("drafter", "small")
}

// The weights may be random, so nothing here is gated.
func TestGPUCatchesAWakeThatFails(t *testing.T) {
	if *hybridVariant == "" {
		t.Skip("needs -hybrid")
	}
	u := newGPUUser(t)
	u.write("patches/wake-kv-cache/patch.yaml", "versions: {to: 0.1.0}\nedits: [{file: a/b.py, find: a, replace: b}]")
	t.Log(u.run(0, "up", *hybridVariant, "--park", "--no-verify"))
	t.Log(u.run(0, "switch", "small", "--park", "--no-verify"))
	t.Log(u.run(0, "switch", "-", "--park", "--no-verify").says("boots afresh", "zero_", "parking by sleep is off"))
	testkit.Must(verify.TakeWitness(t.Context(), verify.Target{URL: u.url()}))(t)
	t.Log(u.run(0, "switch", "-", "--park", "--no-verify", "--dry-run").says("by the driver's checkpoint, which"))
}

// BenchmarkGPUParking times whole switches between two variants, with clients on the gateway.
func BenchmarkGPUParking(b *testing.B) {
	u := newGPUUser(b)
	u.upUngated(*benchedVariant)
	boot := u.upUngated(*otherVariant)
	b.Logf("a boot takes %s", boot)
	answered, stop := u.keepAsking(u.serve(), "default", load{clients: 4, tokens: 8})
	defer stop()
	for name := range strings.SplitSeq(*parkingWays, ",") {
		way, rounds := park.Way(name), *parkingRounds
		if way == park.Checkpoint {
			rounds = min(rounds, 2)
		}
		var took []float64
		for range 2 * rounds {
			before := answered.Load()
			u.eventually("requests are answered", func() bool { return answered.Load() > before+4 || b.Failed() })
			took = append(took, u.timeReturn(way))
		}
		later := took[min(2, len(took)-1):] // the first round sets host memory aside
		b.ReportMetric(middle(later), "s/"+string(way))
		b.ReportMetric(slices.Max(later), "s-max/"+string(way))
		b.ReportMetric(middle(later)/boot.Seconds(), "x-boot/"+string(way))
		fmt.Fprintf(os.Stderr, "%d requests have been answered; a failure so far: %t\n", answered.Load(), b.Failed())
	}
}

// upUngated lets the gateway serve weights that may be random, and returns how long the boot took.
func (u *user) upUngated(variant string) time.Duration {
	status := decode[switcher.Result](u.run(0, "up", variant, "--park", "--no-verify", "--json"))
	c := u.containerOf(status.Variant)
	started := testkit.Must(time.Parse(time.RFC3339Nano, c.State.StartedAt))(u)
	passed := state.Gate{Report: verify.Report{OK: true}, Proven: started}
	u.check(state.Store{Dir: u.path("state")}.SaveGate(c.ID, passed))
	testkit.Must(verify.TakeWitness(u.Context(), verify.Target{URL: status.URL}))(u) // a first request compiles
	return u.lastSwitch().Took("boot")
}

func (u *user) timeReturn(way park.Way) (seconds float64) {
	var c *command
	took := timed(func() { c = u.run(0, "switch", "-", parkFlags[way], "--json") })
	result, last := decode[switcher.Result](c), u.lastSwitch()
	if !result.Resumed || result.Checks != nil || last.Parked != way {
		u.Fatalf("want a return with the same reply, and the other parked by %s: %s", way, c)
	}
	available := topology.Bytes(host.MemInfo(os.DirFS("/"), "MemAvailable"))
	// A benchmark's own log is cut after ten lines.
	fmt.Fprintf(os.Stderr, "%s by %s: %.2f s %v; %s holds %s of the host; %s available; %s on the card\n",
		result.Variant, way, took.Seconds(), last.Phases, last.From, result.Parked[0].HostBytes, available,
		u.cardMemoryInUse())
	return took.Seconds()
}
