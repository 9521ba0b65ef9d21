package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"os/exec"
	"strings"
	"sync"
	"time"

	"club/internal/switcher"
	"club/internal/switcher/state"
	"club/internal/verify"
)

// commandLimit only keeps a broken test from hanging. Real vLLM on two cores needs minutes.
const commandLimit = 10 * time.Minute

// command is one run of club.
type command struct {
	*exec.Cmd
	user           *user
	stdout, stderr output
}

// output can be read while the command writes it.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func (u *user) command(args ...string) *command {
	ctx, cancel := context.WithTimeout(u.Context(), commandLimit)
	u.Cleanup(cancel)
	if !u.hasEverySlot {
		args = append([]string{"--slot", u.slot}, args...)
	}
	c := &command{user: u, Cmd: exec.CommandContext(ctx, u.binary, args...)}
	c.Env, c.Dir, c.Stdout, c.Stderr = u.env, u.home, &c.stdout, &c.stderr
	return c
}

func (c *command) start() *command {
	c.user.Helper()
	c.user.check(c.Start())
	return c
}

func (c *command) wait() int {
	_ = c.Wait() // the exit code tells
	return c.ProcessState.ExitCode()
}

func (c *command) String() string {
	return strings.Join(c.Args[1:], " ") + "\n" + c.stderr.String() + c.stdout.String()
}

func (c *command) exits(want int) *command {
	c.user.Helper()
	if got := c.wait(); got != want {
		c.user.Fatalf("exit %d, want %d: %s", got, want, c)
	}
	return c
}

func (c *command) says(texts ...string) *command {
	c.user.Helper()
	for _, text := range texts {
		if !strings.Contains(c.stderr.String()+c.stdout.String(), text) {
			c.user.Errorf("%q is missing from: %s", text, c)
		}
	}
	return c
}

func (c *command) reaches(text string) *command {
	c.user.Helper()
	c.user.eventually("club says "+text, func() bool { return strings.Contains(c.stderr.String(), text) })
	return c
}

func decode[T any](c *command) (value T) {
	c.user.Helper()
	if err := json.Unmarshal([]byte(c.stdout.String()), &value); err != nil {
		c.user.Fatalf("%v: %s", err, c)
	}
	return value
}

// run runs club, and fails the test unless it exits with the given code.
func (u *user) run(exit int, args ...string) *command {
	u.Helper()
	return u.command(args...).start().exits(exit)
}

func (u *user) lastSwitch() state.Switch {
	return decode[[]state.Switch](u.run(0, "history", "--json"))[0]
}

func (u *user) status() switcher.Status {
	u.Helper()
	return decode[switcher.Status](u.run(0, "status", "--json"))
}

// wantServing checks that the slot holds one verified variant, those that are parked, and nothing else.
func (u *user) wantServing(variant string, parked ...string) {
	u.Helper()
	status := u.status()
	if count := len(u.containers()); len(status.Parked) != len(parked) || count != 1+len(parked) {
		u.Fatalf("want %q parked, got %d containers and %+v", parked, count, status)
	}
	for _, name := range parked {
		u.wantParked(name)
	}
	c := u.containerOf(variant)
	if status.State != switcher.Serving || status.Variant != variant || status.Next != "" {
		u.Fatalf("want %s serving, got %+v", variant, status)
	}
	policy := c.HostConfig.RestartPolicy.Name
	if c.Name != "/"+status.Container || strings.Contains(c.Name, "-next-") || policy != "unless-stopped" {
		u.Errorf("the container is %s with the restart policy %q", c.Name, policy)
	}
	if networks := u.networks(); len(networks) != 1 {
		u.Errorf("want one network, got %d", len(networks))
	}
	target := verify.Target{URL: status.URL, Task: status.Task, Models: []string{status.Model}}
	u.check(verify.Probe(u.Context(), target))
}

// wantParked checks that a variant takes no CPU, holds no port, and would not start after a reboot.
func (u *user) wantParked(variant string) {
	u.Helper()
	c := u.containerOf(variant)
	if !c.State.Paused || len(c.NetworkSettings.Networks) > 0 || !c.HostConfig.RestartPolicy.IsNone() {
		u.Errorf("%s is %s on %v, with %+v",
			c.Name, c.State.Status, c.NetworkSettings.Networks, c.HostConfig.RestartPolicy)
	}
}

func (u *user) wantNothing() {
	u.Helper()
	if status := u.status(); status.State != switcher.Stopped || len(u.containers())+len(u.networks()) > 0 {
		u.Fatalf("want nothing, got %+v with %d containers and %d networks",
			status, len(u.containers()), len(u.networks()))
	}
}
