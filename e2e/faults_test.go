package e2e

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"club/internal/switcher"
	"club/internal/testkit"
	"club/internal/verify"
)

// A route is one way through a switch away from the variant a, with every
// change that it makes in Docker.
type route struct {
	name    string
	args    []string
	exit    int
	changes []string
}

var (
	created = []string{"create volumes", "create volumes", "create volumes", "create containers"}
	swapped = slices.Concat(created, onContainers("update", "stop", "start"))

	routes = []route{
		// The new container wants the old one's name, which takes the most steps.
		{"commit", []string{"up", "a", "--env", "GENERATION=new"}, 0,
			slices.Concat(swapped, onContainers("update", "rename", "rename", "remove"))},
		{"rollback", []string{"up", "b", "--env", "STANDIN_MODE=exclamations"}, 1,
			slices.Concat(swapped, onContainers("stop", "start", "update", "remove"))},
	}
)

func onContainers(actions ...string) (changes []string) {
	for _, action := range actions {
		changes = append(changes, action+" containers")
	}
	return changes
}

// This keeps the table above, and so the test below, complete.
func TestASwitchMakesTheListedChanges(t *testing.T) {
	for _, route := range routes {
		t.Run(route.name, func(t *testing.T) {
			u := newUser(t)
			u.run(0, "up", "a")
			testkit.Equal(t, route.changes, u.changesOf(route))
			u.wantServing("a")
		})
	}
}

func (u *user) changesOf(route route) (seen []string) {
	var mu sync.Mutex
	u.proxy.set(func(w http.ResponseWriter, r *http.Request, docker http.Handler) {
		if what := change(r); what != "" {
			mu.Lock()
			seen = append(seen, what)
			mu.Unlock()
		}
		docker.ServeHTTP(w, r)
	})
	u.run(route.exit, route.args...)
	return seen
}

type fault string

const (
	refused     fault = "refused"     // Docker does not do it
	answerLost  fault = "answer lost" // Docker does it, and reports an error
	killed      fault = "kill -9"     // Docker does it, and club dies
	powerCut    fault = "power cut"   // as killed, and the machine restarts
	interrupted fault = "Ctrl-C"      // Docker does it, as the user gives up
)

func TestAFaultAtEveryStepLeavesOneVerifiedVariant(t *testing.T) {
	for _, route := range routes {
		// The volumes are alike, and the rollback's own steps begin after the swap.
		first := len(created) - 2
		if route.exit != 0 {
			first = len(swapped)
		}
		for step := first; step < len(route.changes); step++ {
			for _, f := range []fault{refused, answerLost, killed, powerCut} {
				t.Run(fmt.Sprintf("%s/%d %s/%s", route.name, step, route.changes[step], f), func(t *testing.T) {
					switchWithFault(newUser(t), route, step, f)
				})
			}
		}
	}
}

func switchWithFault(u *user, route route, step int, f fault) {
	u.run(0, "up", "a")
	old := u.onlyContainer().ID
	c := u.runWithFault(route.args, step, f)
	exit := c.ProcessState.ExitCode()
	if exit == -1 {
		u.wantTruthfulStatus()
		u.run(0, "recover")
	}
	u.wantServing("a")
	isOld := u.onlyContainer().ID == old
	switch {
	case exit == 3, exit == 0 && isOld, exit > 0 && !isOld, route.exit != 0 && !isOld:
		u.Errorf("exit %d, and the old container serves: %v\n%s", exit, isOld, c)
	}
}

// runWithFault runs club, with a fault at one of the changes that it makes.
func (u *user) runWithFault(args []string, step int, f fault) *command {
	c := u.command(args...)
	var changes atomic.Int32
	started := make(chan struct{})
	u.proxy.set(func(w http.ResponseWriter, r *http.Request, docker http.Handler) {
		if change(r) == "" || int(changes.Add(1)) != step+1 {
			docker.ServeHTTP(w, r)
			return
		}
		<-started
		if f == interrupted {
			u.check(c.Process.Signal(os.Interrupt))
			docker.ServeHTTP(w, r)
			return
		}
		if f != refused {
			passOn(r, docker)
		}
		if f == killed || f == powerCut {
			_ = c.Process.Kill() // the exit code is checked below
			<-r.Context().Done()
		}
		refuse(w, "injected fault")
	})
	c.start()
	close(started)
	if exit := c.wait(); (exit == -1) != (f == killed || f == powerCut) || int(changes.Load()) <= step {
		u.Fatalf("exit %d after %d changes: %s", exit, changes.Load(), c)
	}
	if f == powerCut {
		u.reboot()
	}
	return c
}

// wantTruthfulStatus checks that only what works is called serving, and that
// anything else comes with a way out.
func (u *user) wantTruthfulStatus() {
	u.Helper()
	status := u.status()
	switch status.State {
	case switcher.Serving:
		u.check(verify.Probe(u.Context(), verify.Target{URL: status.URL, Models: []string{status.Model}}))
	case switcher.Starting: // Docker is bringing a committed container back
	default:
		if status.Next == "" {
			u.Errorf("no next step in %+v", status)
		}
	}
}
