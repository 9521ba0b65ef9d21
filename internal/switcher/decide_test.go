package switcher

import (
	"slices"
	"testing"

	"club/internal/launch"
	"club/internal/testkit"
	"club/internal/weights"
)

// The steps that recur below, in a switch from a to b.
const (
	createB  = "create a container for b"
	drainA   = "wait up to 1m0s for the requests that a is serving"
	stopA    = "stop a"
	disarmA  = "keep a from starting again"
	bootB    = "start b, and wait until it answers"
	gateB    = "put b through the gate"
	commitB  = "keep b, as the container club-b"
	removeA  = "remove the old container of a"
	restoreA = "make sure that club-a runs and answers"
	restoreX = "make sure that x runs and answers"
	abortB   = "stop the container club-b-next-new"
	removeB  = "remove the container club-b-next-new"
	abortC   = "stop the container club-c-next-old"
	removeC  = "remove the container club-c-next-old"
	noNet    = "remove the slot's network"
)

func TestTheStepsOfASwitch(t *testing.T) {
	fromA, b := factsOf(slotWith(running("a"))), launchOf("b")
	tests := map[string]struct {
		facts   facts
		launch  *launch.Launch
		options Options
		want    []string
	}{
		"into an empty slot": {factsOf(slotWith()), b, usual, []string{createB, bootB, gateB, commitB}},
		"from one that serves": {fromA, b, usual,
			[]string{createB, drainA, stopA, bootB, gateB, commitB, removeA}},
		"at once, and with no gate": {fromA, b, Options{NoVerify: true},
			[]string{createB, stopA, bootB, commitB, removeA}},
		"from one that is stopped": {factsOf(slotWith(stopped("a"))), b, usual,
			[]string{createB, disarmA, bootB, gateB, commitB, removeA}},
		"past a leftover": {factsOf(withLeftover(slotWith(), "z")), b, usual,
			[]string{createB, "remove the container club-z", bootB, gateB, commitB}},
		"after one that was cut off": {factsOf(cutOff()), b, usual,
			[]string{createB, removeC + ", of an unfinished switch", disarmA, bootB, gateB, commitB, removeA}},
		"onto cards": {fromA, new(changed(*b, func(l *launch.Launch) { l.Cards = []string{"GPU-0"} })), Options{},
			[]string{createB, stopA, "wait until the cards have room", bootB, gateB, commitB, removeA}},
		"with downloads": {factsOf(slotWith()), new(changed(*b, func(l *launch.Launch) {
			l.Image.ID, l.Weights = "", []launch.Weights{{Source: weights.Source{Repo: "org/model"}}}
		})), usual, []string{"pull engine:1", "download org/model", createB, bootB, gateB, commitB}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			p := decide(test.facts, test.launch, test.options)
			testkit.Check(t, p.Err())
			testkit.Equal(t, test.want, describeSteps(p.steps()))
		})
	}
}

func TestAVariantThatIsThereAlready(t *testing.T) {
	const keepB = "make sure that club-b runs and answers"
	replaceB := []string{createB, "stop b", bootB, gateB, commitB, "remove the old container of b"}
	drainedFirst := slices.Insert(slices.Clone(replaceB), 1, "wait up to 1m0s for the requests that b is serving")
	there := factsOf(slotWith(running("b")))
	ungated := changed(there, func(f *facts) { f.gates = nil })
	failed := func(check failedCheck) facts { return changed(there, func(f *facts) { f.failedCheck = &check }) }
	rebuilt := changed(running("b"), func(c *server) { c.ImageID = "sha256:older" })
	tests := map[string]struct {
		facts   facts
		options Options
		want    []string
	}{
		"is only asked to answer":          {there, usual, []string{keepB}},
		"is started if it was stopped":     {factsOf(slotWith(stopped("b"))), usual, []string{keepB}},
		"is gated if it never passed":      {ungated, usual, []string{keepB, gateB}},
		"is not gated with --no-verify":    {ungated, Options{NoVerify: true}, []string{keepB}},
		"is replaced with --restart":       {there, Options{Restart: true}, replaceB},
		"is replaced if its image changed": {factsOf(slotWith(rebuilt)), Options{}, replaceB},
		"is drained if it failed the gate": {failed(failedCheck{wasRunning: true, answers: true}), usual, drainedFirst},
		"is not drained if it is silent":   {failed(failedCheck{wasRunning: true}), usual, replaceB},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			testkit.Equal(t, test.want, describeSteps(decide(test.facts, launchOf("b"), test.options).steps()))
		})
	}
}

func TestARollbackUndoesTheStepsThatHaveBegun(t *testing.T) {
	const takeOverC = removeC + ", of an unfinished switch"
	fromA := factsOf(slotWith(running("a")))
	adopting := changed(factsOf(slotWith()), func(f *facts) { f.adoptable = []server{foreign("club-b")} })
	fromAAndX := changed(fromA, func(f *facts) { f.adoptable = []server{foreign("x")} })
	foundStopped := changed(fromA, func(f *facts) { f.failedCheck = &failedCheck{wasRunning: false} })
	tests := []struct {
		facts    facts
		failedAt string
		want     []string
	}{
		{fromA, createB, []string{removeB}},
		{fromA, drainA, []string{removeB}},
		{fromA, stopA, []string{restoreA, removeB}},
		{fromA, bootB, []string{abortB, restoreA, removeB}},
		{fromA, gateB, []string{abortB, restoreA, removeB}},
		{fromA, commitB, []string{abortB, restoreA, removeB}},
		{factsOf(slotWith()), gateB, []string{abortB, removeB, noNet}},
		{foundStopped, gateB, []string{abortB, "leave club-a stopped, as it was", removeB}},
		{adopting, gateB, []string{abortB, "make sure that club-b runs and answers", removeB, noNet}},
		{factsOf(cutOff()), createB, []string{removeB}},
		{factsOf(cutOff()), takeOverC, []string{abortC, restoreA, removeB}},
		{factsOf(cutOff()), gateB, []string{abortB, abortC, restoreA, removeB}},
		{factsOf(withLeftover(cutOff(), "z")), "remove the container club-z", []string{abortC, restoreA, removeB}},
		{fromAAndX, gateB, []string{abortB, restoreA, restoreX, removeB}},
	}
	for _, test := range tests {
		t.Run(test.failedAt, func(t *testing.T) {
			steps := decide(test.facts, launchOf("b"), usual).steps()
			failed := slices.Index(describeSteps(steps), test.failedAt)
			testkit.Equal(t, test.want, describeSteps(undo(steps[:failed+1])))
		})
	}
}

func TestRecoveryAndDown(t *testing.T) {
	const abortA, deleteA = "stop the container club-a", "remove the container club-a"
	const abortZ, removeZ = "stop the container club-z", "remove the container club-z"
	halfAdopted := changed(cutOff(), func(slot *slotContents) { slot.residents = slotWith(foreign("x")).residents })
	tests := map[string]struct {
		slot          slotContents
		recover, down []string
	}{
		"an empty slot": {slotWith(), []string{noNet}, []string{noNet}},
		"one that serves": {slotWith(running("a")),
			[]string{restoreA},
			[]string{drainA, stopA, abortA, deleteA, noNet}},
		"a switch cut off before its commit": {cutOff(),
			[]string{abortC, restoreA, removeC},
			[]string{stopA, abortA, abortC, deleteA, removeC, noNet}},
		"a switch cut off after its commit": {withLeftover(slotWith(running("a")), "z"),
			[]string{abortZ, restoreA, removeZ},
			[]string{drainA, stopA, abortZ, abortA, removeZ, deleteA, noNet}},
		"one that was cut off beside the slot's own": {cutOff().adopting([]server{foreign("x")}),
			[]string{abortC, restoreA, restoreX, removeC},
			[]string{stopA, abortA, abortC, "leave x stopped, as it was", deleteA, removeC, noNet}},
		"an adoption that was cut off": {halfAdopted,
			[]string{abortC, restoreX, removeC, noNet},
			[]string{abortC, "leave x stopped, as it was", removeC, noNet}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			testkit.Equal(t, test.recover, describeSteps(recoverySteps(test.slot)))
			testkit.Equal(t, test.down, describeSteps(downSteps(test.slot, usual)))
		})
	}
}

func TestDecidingChangesNothingThatItIsGiven(t *testing.T) {
	f, l := factsOf(slotWith(stopped("b"))), launchOf("b")
	f.ports[0].program = "nginx"
	if p := decide(f, l, usual); !p.Refused() || p.keep == nil {
		t.Fatalf("want a refusal to keep b, got %q and %v", describeSteps(p.steps()), p.Err())
	}
	if l.Refused() || f.slot.residents[0].before.Running {
		t.Errorf("the launch now has %v, and the slot %+v", l.Err(), f.slot.residents[0].before)
	}
}
