package e2e

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"club/internal/openai"
	"club/internal/switcher"
	"club/internal/switcher/state"
	"club/internal/testkit"
)

// Ways for the variant b to stay in a phase until it is disturbed.
var (
	stuckInBoot = stuck{"STANDIN_BOOT=1h", "starting the engine", switcher.Starting}
	stuckInGate = stuck{"STANDIN_MODE=frozen", "pass  reachable", switcher.Unverified}
)

type stuck struct {
	env, sign string
	state     switcher.State
}

func (u *user) getStuck(how stuck) *command {
	return u.command("up", "b", "--env", how.env).start().reaches(how.sign)
}

func TestCtrlCAndSIGTERMRollBack(t *testing.T) {
	for signal, how := range map[syscall.Signal]stuck{syscall.SIGINT: stuckInBoot, syscall.SIGTERM: stuckInGate} {
		t.Run(signal.String(), func(t *testing.T) {
			u := newUser(t)
			u.run(0, "up", "a", "--env", "STANDIN_BOOT=500ms")
			c := u.getStuck(how)
			u.check(c.Process.Signal(signal))
			u.check(c.reaches("Bringing a back").Process.Signal(signal)) // a second one
			c.exits(1).says("interrupted")
			u.wantServing("a")
		})
	}
}

func TestAKillWhileWaitingIsPutRight(t *testing.T) {
	for name, test := range map[string]struct {
		how     stuck
		cure    []string
		serving string
	}{
		"boot, then recover": {stuckInBoot, []string{"recover"}, "a"},
		"gate, then recover": {stuckInGate, []string{"recover"}, "a"},
		"boot, then up":      {stuckInBoot, []string{"up"}, "a"},
		"gate, then another": {stuckInGate, []string{"up", "b"}, "b"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.run(0, "up", "a")
			c := u.getStuck(test.how)
			u.check(c.Process.Kill())
			c.wait()
			if status := u.status(); status.State != test.how.state || !strings.Contains(status.Next, "club recover") {
				t.Errorf("after the kill: %+v", status)
			}
			u.run(0, test.cure...)
			u.wantServing(test.serving)
			u.run(0, "history").says(string(state.Interrupted))
		})
	}
}

// holdAt starts a command, and returns once it waits for Docker to make a change.
func (u *user) holdAt(what string, c *command) (resume func()) {
	var held atomic.Bool
	holding, resume := context.WithCancel(u.Context())
	u.proxy.set(func(w http.ResponseWriter, r *http.Request, docker http.Handler) {
		if change(r) == what {
			held.Store(true)
			<-holding.Done()
		}
		docker.ServeHTTP(w, r)
	})
	c.start()
	u.eventually("club asks Docker to "+what, held.Load)
	return resume
}

func TestAClosedConnectionDoesNotAbandonASwitch(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a")
	reader, writer, err := os.Pipe()
	u.check(err)
	defer writer.Close()
	c := u.command("up", "b")
	c.Stdout, c.Stderr = writer, writer
	resume := u.holdAt("stop containers", c)
	reader.Close()
	u.check(c.Process.Signal(syscall.SIGHUP))
	resume()
	c.exits(0)
	u.wantServing("b")
}

func TestASecondSwitchIsRefusedNamingTheFirst(t *testing.T) {
	u := newUser(t)
	first := u.getStuck(stuckInBoot)
	u.run(2, "up", "a").says("club up b", fmt.Sprintf("process %d", first.Process.Pid))
	if status := u.status(); status.State != switcher.Starting || status.Variant != "b" {
		t.Errorf("meanwhile: %+v", status)
	}
	u.check(first.Process.Signal(syscall.SIGINT))
	first.exits(1)
	u.wantNothing()
}

// startRequest returns once the reply has begun. The channel gives its end.
func (u *user) startRequest(tokens int) <-chan error {
	client := testkit.Must(openai.New(u.url(), ""))(u)
	began, ended := make(chan struct{}, tokens), make(chan error, 1)
	go func() {
		_, err := client.Stream(u.Context(), openai.Request{
			Model: "model-a", MaxTokens: tokens,
			Messages: []openai.Message{{Role: "user", Content: "Write a long essay."}},
		}, func(openai.Delta) { began <- struct{}{} })
		ended <- err
	}()
	select {
	case <-began:
	case err := <-ended:
		u.Fatalf("the request ended at once: %v", err)
	}
	return ended
}

func TestARequestInFlightCompletes(t *testing.T) {
	u := newUser(t)
	u.run(0, "up", "a", "--no-verify", "--env", "STANDIN_TOKEN_DELAY=25ms")
	// However slowly the switch begins, the request still runs when it comes to wait.
	c := u.command("up", "b")
	resume := u.holdAt("create containers", c)
	request := u.startRequest(200)
	resume()
	c.exits(0).says("for running requests")
	u.check(<-request)
	u.wantServing("b")
}

func TestTheWaitForRequestsIsBounded(t *testing.T) {
	for _, flag := range []string{"--now", "--drain=200ms"} {
		t.Run(flag, func(t *testing.T) {
			u := newUser(t)
			u.run(0, "up", "a", "--no-verify", "--env", "STANDIN_TOKEN_DELAY=500ms")
			request := u.startRequest(2000)
			u.run(0, "up", "b", flag)
			if <-request == nil {
				t.Error("the request was waited for")
			}
		})
	}
}
