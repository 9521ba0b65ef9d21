package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"club/internal/testkit"
)

var (
	parking = append(onContainers("rename", "update", "pause"), "disconnect networks")
	thawing = []string{"connect networks", "unpause containers"}

	// Each leads away from a, with b parked.
	resumeRoute = route{"resume", []string{"up", "b"}, 0,
		slices.Concat(created, parking, thawing, onContainers("update", "rename", "remove"))}
	parkedRollback = route{"rollback", []string{"up", "b", "--env", "STANDIN_MODE=exclamations"}, 1,
		slices.Concat(created, onContainers("stop", "remove"), parking, onContainers("start", "stop", "rename"),
			thawing, onContainers("update", "remove"))}
)

// This keeps the routes above, and so the tests below, complete.
func TestParkingMakesTheListedChanges(t *testing.T) {
	for _, route := range []route{resumeRoute, parkedRollback} {
		t.Run(route.name, func(t *testing.T) {
			testkit.Equal(t, route.changes, newParkingUser(t).changesOf(route))
		})
	}
}

func TestAFaultAtEveryStepOfParkingLeavesOneVerifiedVariant(t *testing.T) {
	// Of a rollback, only the return is particular to parking.
	thaw := slices.Index(parkedRollback.changes, thawing[0])
	for _, part := range []struct {
		route
		first, end int
	}{{resumeRoute, len(created), len(resumeRoute.changes)}, {parkedRollback, thaw, thaw + len(thawing)}} {
		for step := part.first; step < part.end; step++ {
			faults := []fault{refused, killed}
			if strings.HasSuffix(part.changes[step], "networks") {
				faults = append(faults, powerCut)
			}
			for _, f := range faults {
				t.Run(fmt.Sprintf("%s/%d %s/%s", part.name, step, part.changes[step], f), func(t *testing.T) {
					u := newParkingUser(t)
					u.wantOneVerified(u.runWithFault(part.args, step, f), "a", "b")
				})
			}
		}
	}
}

// helperChanges are those of a switch on a card that parks a variant for the first time, and resumes another.
var helperChanges = slices.Concat(
	[]string{"create volumes"}, created, onContainers("archive", "rename", "update", "exec"), []string{"start exec"},
	parking[2:], thawing, []string{"exec containers", "start exec"}, onContainers("update", "rename", "remove"))

func TestAFaultAroundTheHelperLeavesOneVerifiedVariant(t *testing.T) {
	prepare := func(t *testing.T) (*user, route) {
		u, rig := newCardUser(t, "1", "")
		u.run(0, "up", "one", rig)
		u.run(0, "switch", "two", rig)
		return u, route{args: []string{"up", "one", rig}}
	}
	t.Run("its changes", func(t *testing.T) {
		u, route := prepare(t)
		testkit.Equal(t, helperChanges, u.changesOf(route))
	})
	for step, what := range helperChanges {
		if what != "archive containers" && what != "start exec" {
			continue
		}
		faults := []fault{refused, killed}
		if what == "start exec" {
			faults = append(faults, interrupted)
		}
		for _, f := range faults {
			t.Run(fmt.Sprintf("%d %s/%s", step, what, f), func(t *testing.T) {
				u, route := prepare(t)
				u.wantOneVerified(u.runWithFault(route.args, step, f), "two", "one", route.args[2])
			})
		}
	}
}

func TestAnyoneCanRecoverASwitchThatWasCutOffWhileParking(t *testing.T) {
	u := newParkingUser(t)
	u.runWithFault(resumeRoute.args, slices.Index(resumeRoute.changes, "disconnect networks"), killed)
	u.check(os.RemoveAll(u.path("state")))
	u.run(0, "recover").says("there is no record")
	u.run(0, "verify")
	u.wantServing("a", "b")
}

// wantOneVerified checks what a switch between two variants has left, once it is recovered.
func (u *user) wantOneVerified(c *command, from, to string, flags ...string) {
	u.Helper()
	exit := c.ProcessState.ExitCode()
	if exit == -1 {
		u.wantTruthfulStatus()
		u.run(0, "recover")
	}
	status := u.status()
	var parked []string
	for _, one := range status.Parked {
		parked = append(parked, one.Variant)
	}
	u.wantServing(status.Variant, parked...)
	if exit > 1 || exit == 0 && status.Variant != to || exit == 1 && status.Variant != from {
		u.Errorf("exit %d, and %s serves: %s", exit, status.Variant, c)
	}
	// Whatever is called parked after a kill must come back.
	if exit == -1 && parked != nil {
		u.resumes(parked[0], append([]string{"up", parked[0]}, flags...)...)
	}
}
