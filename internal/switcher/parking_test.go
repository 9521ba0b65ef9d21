package switcher

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"club/internal/docker"
	"club/internal/engine/vllm"
	"club/internal/launch"
	"club/internal/patch"
	"club/internal/switcher/park"
	"club/internal/switcher/state"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
	"club/internal/topology"
	"club/internal/verify"
)

const gib = topology.GiB

// onCards is a 27B model under vLLM on some of two 3090s, set up to sleep.
func onCards(name string, cards int) *launch.Launch {
	l := launchOf(name)
	l.Rig, l.Utilization, l.Sleeps = rigtest.PCIe(), 0.92, true
	l.Rig.Driver, l.Variant.Engine, l.Variant.GPUs.Count = "580.95", vllm.Engine.Name, cards
	for _, card := range l.Rig.Cards[:cards] {
		l.Cards = append(l.Cards, card.ID())
	}
	return l
}

// wantingToPark has a launch serving on a machine with 100 GiB available.
func wantingToPark(l *launch.Launch) facts {
	f := factsOf(slotWith(serving(l)))
	f.parking = parkingFacts{
		wanted: launch.ParkOn, available: 100 * gib, rig: l.Rig,
		weights: 18 * gib / topology.Bytes(max(1, len(l.Cards))),
		records: map[string]state.Parking{}, spoilt: map[string]error{}, distrusted: map[string]state.Distrust{},
	}
	return f
}

// alsoParked adds one that was used later than those before it.
func (f facts) alsoParked(l *launch.Launch, way park.Way) facts {
	c := asParked(serving(l))
	f.slot.setAside, f.gates[c.ID] = append([]server{c}, f.slot.setAside...), passed
	f.parking.records[c.ID] = state.Parking{
		Way: way, Away: true, Setup: setupOf(c, l.Rig), HostBytes: 25 * gib,
		Time: time.Unix(int64(len(f.slot.setAside)), 0),
	}
	return f
}

// wantSteps checks that a plan has exactly these steps of parking, each given by its opening.
func wantSteps(t *testing.T, p *plan, want ...string) {
	t.Helper()
	testkit.Check(t, p.Err())
	got := slices.DeleteFunc(describeSteps(p.steps()), func(line string) bool {
		verb, _, _ := strings.Cut(line, " ")
		return !slices.Contains([]string{"park", "stop", "start", "resume", "set"}, verb) &&
			!strings.HasPrefix(line, "remove the parked")
	})
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestTheWayOfParking(t *testing.T) {
	const both, checkpoint, sleep = "park a by vLLM's sleep and", "park a by the driver's", "park a by vLLM's sleep, "
	const stop = "stop a, which cannot be parked: "
	awake := func(l *launch.Launch) { l.Sleeps = false }
	distrusting := func(way park.Way) func(*facts) {
		return func(f *facts) {
			f.parking.distrusted[setupOf(f.slot.residents[0].server, f.parking.rig)] = state.Distrust{way: "it hung"}
		}
	}
	tests := map[string]struct {
		cards  int
		launch func(*launch.Launch)
		facts  func(*facts)
		want   string
	}{
		"no card":                {want: "park a by pausing it"},
		"one card":               {cards: 1, want: both},
		"two cards":              {cards: 2, want: sleep},
		"one card and no sleep":  {cards: 1, launch: awake, want: checkpoint},
		"two cards and no sleep": {cards: 2, launch: awake, want: stop + "no checkpoint, as its 2 cards share"},
		"llama.cpp on two cards": {cards: 2, want: checkpoint,
			launch: func(l *launch.Launch) { l.Sleeps, l.Variant.Engine = false, "llama.cpp" }},
		"an older driver":   {cards: 1, launch: func(l *launch.Launch) { l.Rig.Driver = "565.77" }, want: sleep},
		"sleep is chosen":   {cards: 1, facts: func(f *facts) { f.parking.wanted = launch.ParkSleep }, want: sleep},
		"parking is off":    {cards: 1, facts: func(f *facts) { f.parking.wanted = launch.ParkOff }, want: "stop a"},
		"sleep has failed":  {cards: 1, facts: distrusting(park.Sleep), want: checkpoint},
		"both have failed":  {cards: 1, facts: distrusting(park.Both), want: checkpoint},
		"the driver failed": {cards: 1, facts: distrusting(park.Checkpoint), want: sleep},
		"memory to sleep, but then none to park the next": {cards: 1, want: checkpoint,
			facts: func(f *facts) { f.parking.available = 56 * gib }},
		"memory for the checkpoint alone": {cards: 1, want: checkpoint,
			facts: func(f *facts) { f.parking.available = 40 * gib }},
		"memory for neither and a boot": {cards: 1, want: stop + "with sleep+checkpoint, the host's memory would be",
			facts: func(f *facts) { f.parking.available = 28 * gib }},
		"memory that an earlier sleep has kept": {cards: 1, want: both, facts: func(f *facts) {
			f.parking.available, f.parking.records["id-a"] = 9*gib, state.Parking{Slept: true}
		}},
		"a limit of its own": {cards: 1, want: stop + "its container may use only 16 GiB",
			facts: func(f *facts) { f.parking.memory = docker.Memory{Held: 5 << 30, Limit: 16 << 30} }},
		"the host's network": {want: stop + "with a network mode",
			launch: func(l *launch.Launch) { l.Variant.Compose = map[string]any{"network_mode": "host"} }},
		"a failed gate": {want: stop + "it has failed the gate",
			facts: func(f *facts) { f.parking.gate.Report.Checks = []verify.Check{{Result: verify.Fail}} }},
		"unified memory": {cards: 1, want: stop + "its cards have no memory of their own",
			launch: func(l *launch.Launch) { l.Rig.Cards[0].UnifiedMemory = true }},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			a := onCards("a", test.cards)
			if test.launch != nil {
				test.launch(a)
			}
			f := wantingToPark(a)
			if test.facts != nil {
				test.facts(&f)
			}
			wantSteps(t, decide(f, onCards("b", test.cards), usual), test.want, bootB)
		})
	}
}

func TestWhatStaysParked(t *testing.T) {
	const parkA, resumeB, evictB = "park a", "resume b", "remove the parked b: "
	a, b, x, y := onCards("a", 1), onCards("b", 1), onCards("x", 1), onCards("y", 1)
	withB := func() facts { return wantingToPark(a).alsoParked(b, park.Both) }
	withTwo := func(available topology.Bytes) facts {
		f := wantingToPark(a).alsoParked(x, park.Both).alsoParked(y, park.Both)
		f.parking.available = available
		return f
	}
	pairs := func() facts { return wantingToPark(onCards("a", 2)).alsoParked(onCards("x", 2), park.Sleep) }
	rebuilt := func(l *launch.Launch) *launch.Launch {
		return new(changed(*l, func(l *launch.Launch) { l.Image.ID = "sha256:new" }))
	}
	tests := map[string]struct {
		facts  facts
		launch *launch.Launch
		want   []string
	}{
		"a parked variant is resumed": {withB(), b, []string{parkA, resumeB}},
		"unless its image has changed": {withB(), rebuilt(b),
			[]string{evictB + "its settings or its image", parkA, bootB}},
		"or a file": {changed(withB(), func(f *facts) { f.parking.spoilt["id-b"] = errors.New("it has changed") }), b,
			[]string{evictB + "it has changed", parkA, bootB}},
		"others stay while there is room":  {withTwo(80 * gib), b, []string{parkA + " by vLLM", bootB}},
		"which counts for more than speed": {withTwo(40 * gib), b, []string{parkA + " by the driver", bootB}},
		"the least recently used goes first": {withTwo(20 * gib), b,
			[]string{"remove the parked x", parkA, bootB}},
		"and then the next": {withTwo(gib / 2), b,
			[]string{"remove the parked x", "remove the parked y", parkA, bootB}},
		"a boot gets room even with parking off": {
			changed(withTwo(2*gib), func(f *facts) { f.parking.wanted = "" }), b,
			[]string{"remove the parked x", stopA, bootB}},
		"a pair of 3090s holds one sleeper": {pairs(), onCards("b", 2), []string{"remove the parked x", parkA, bootB}},
		"and none beside a greedy variant": {pairs(), new(changed(*onCards("b", 2), func(l *launch.Launch) {
			l.Utilization = 0.95
		})), []string{"remove the parked x", "stop a, which cannot be parked: no checkpoint", bootB}},
		"a sleeper needs no room beside itself": {pairs(), onCards("x", 2), []string{parkA, "resume x"}},
		"a variant has one container":           {wantingToPark(a), rebuilt(a), []string{stopA, "start a"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { wantSteps(t, decide(test.facts, test.launch, usual), test.want...) })
	}
}

func TestTheMemoryOfSleepersIsNoReasonToRefuse(t *testing.T) {
	b := onCards("b", 2)
	b.Utilization = 0.97
	for i := range b.Rig.Cards {
		b.Rig.Cards[i].Used = vllm.Engine.Parking.Sleep.Left
	}
	f := wantingToPark(onCards("a", 0)).alsoParked(onCards("x", 2), park.Sleep)
	f.cardsAreLive = true
	wantSteps(t, decide(f, b, usual), "remove the parked x", "park a", bootB)

	f.slot.setAside = nil // so another program has it
	testkit.ErrorContains(t, decide(f, b, usual).Err(), "other programs hold 1.1 GiB")
}

func TestOnlyWhatAContainerReadsCanChangeIt(t *testing.T) {
	c := running("a")
	c.Args = []string{"/hub/model/snapshot", "--speculative-config", `{"model":"/hub/draft/snapshot"}`}
	c.Mounts = []docker.Mount{
		{Source: "/home/hf", Target: "/hub", ReadOnly: true}, {Source: "/home/set", Target: "/set", ReadOnly: true},
		{Source: "/home/cache", Target: "/root/.cache"}, {Source: "/home/patched.py", Target: "/a.py", ReadOnly: true},
	}
	c.identity.PatchedFiles = []patch.File{{Target: "/a.py"}}
	testkit.Equal(t, []string{"/home/hf/model/snapshot", "/home/hf/draft/snapshot", "/home/set"}, c.filesRead())
}

func TestAFileHasChangedWhateverItsDate(t *testing.T) {
	dir := t.TempDir()
	file := testkit.WriteFile(t, filepath.Join(dir, "four-bit", "model.gguf"), "old")
	testkit.Equal(t, "", changedSince(dir, time.Now().Add(time.Minute)))
	testkit.Equal(t, filepath.Join(dir, "gone"), changedSince(filepath.Join(dir, "gone"), time.Now()))

	lastYear := time.Now().AddDate(-1, 0, 0)
	testkit.Check(t, os.Chtimes(file, lastYear, lastYear))
	testkit.Equal(t, file, changedSince(file, time.Now().Add(-time.Minute)))
}
