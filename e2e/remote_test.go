package e2e

import (
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"club/internal/switcher"
	"club/internal/switcher/state"
	"club/internal/testkit"
)

// laptop returns someone without Docker whose ssh knows the user's machine as
// "rig". That is an sshd on loopback, with keys and a home folder of its own.
func (u *user) laptop() *user {
	sshd, port := script(u, "sshd.sh"), freePort(u)
	near := &user{TB: u.TB, binary: u.binary, home: u.TempDir(), slot: u.slot}
	near.env = []string{
		"CLUB_HOME=" + near.home, "PATH=" + near.path("bin"), "DOCKER_HOST=unix://" + near.path("no-docker"),
	}
	for _, key := range []string{u.path("host-key"), near.path("key")} {
		u.check(exec.CommandContext(u.Context(), "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run())
	}
	near.write("known-hosts", "rig "+string(testkit.Must(os.ReadFile(u.path("host-key.pub")))(u)))
	config := near.write("ssh-config", fmt.Sprintf(`HostName 127.0.0.1
Port %s
HostKeyAlias rig
IdentityFile %s
IdentityAgent none
UserKnownHostsFile %s
BatchMode yes
`, port, near.path("key"), near.path("known-hosts")))
	ssh := testkit.Must(exec.LookPath("ssh"))(u)
	near.program("bin/ssh", fmt.Sprintf(`echo $$ >%q; exec %q -F %q "$@"`, near.path("ssh.pid"), ssh, config))

	// The rig's club is off its PATH, and has a CLUB_HOST that it must not follow.
	u.program(".local/bin/club", fmt.Sprintf(`exec %q "$@"`, u.binary))
	u.program("bin/sh", `echo "Welcome to the rig"; exec /bin/sh "$@"`)
	env := map[string]string{}
	for _, entry := range slices.Concat(u.env, []string{"HOME=" + u.home, "PATH=" + u.path("bin"), "CLUB_HOST=rig"}) {
		name, _, _ := strings.Cut(entry, "=")
		env[name] = strconv.Quote(entry)
	}
	serverConfig := u.write("sshd-config", fmt.Sprintf(`ListenAddress 127.0.0.1:%s
HostKey %s
AuthorizedKeysFile %s
AuthenticationMethods publickey
PidFile none
StrictModes no
PermitUserRC no
SetEnv %s
`, port, u.path("host-key"), near.path("key.pub"), strings.Join(slices.Collect(maps.Values(env)), " ")))
	server := exec.CommandContext(u.Context(), sshd, "-D", "-e", "-f", serverConfig)
	u.check(server.Start())
	u.Cleanup(func() { _ = server.Wait() }) // killed with the test's context
	u.eventually("sshd listens", func() bool {
		conn, err := new(net.Dialer).DialContext(u.Context(), "tcp", "127.0.0.1:"+port)
		return err == nil && conn.Close() == nil
	})
	return near
}

func (u *user) program(name, line string) {
	u.check(os.Chmod(u.write(name, "#!/bin/sh\n"+line+"\n"), 0o755))
}

func (u *user) pidIn(name string) int {
	return testkit.Must(strconv.Atoi(strings.TrimSpace(string(testkit.Must(os.ReadFile(u.path(name)))(u)))))(u)
}

func TestASwitchAndARollbackOverSSH(t *testing.T) {
	rig := newUser(t)
	laptop := rig.laptop()
	laptop.write(".env", "CLUB_HOST=rig\n")
	laptop.variant("mine", "extends: a\nargs: {max-num-seqs: 2}")
	laptop.write("work/parent.yaml", "extends: mine\nserved-name: from-laptop\n")
	laptop.write("work/my c.yaml", "extends: ./parent.yaml\n")
	laptop.write("work/c.yaml", "extends: 'my c.yaml'\n")

	laptop.run(0, "up", "work/c.yaml")
	rig.wantServing("c")
	if rig.status().Model != "from-laptop" {
		t.Errorf("a parent was lost: %+v", rig.status())
	}
	failed := laptop.run(1, "switch", "b", "--json", "--env", "STANDIN_EXIT=1")
	if result := decode[switcher.Result](failed); result.Outcome != state.RolledBack {
		t.Errorf("got %+v", result)
	}
	rig.wantServing("c")

	laptop.run(0, "switch", "b")
	laptop.check(os.RemoveAll(laptop.path("work")))
	laptop.run(0, "switch", "-")
	rig.wantServing("c")
}

func TestCtrlCOverSSHRollsBackAndADroppedConnectionDoesNot(t *testing.T) {
	rig := newUser(t)
	laptop := rig.laptop()
	rig.run(0, "up", "a")

	c := laptop.command("--host", "rig", "up", "b", "--env", stuckInBoot.env)
	c.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// As from a terminal, it goes to ssh as well.
	rig.check(syscall.Kill(-c.start().reaches(stuckInBoot.sign).Process.Pid, syscall.SIGINT))
	c.exits(1).says("interrupted", "Bringing a back")
	rig.wantServing("a")

	c = laptop.command("--host", "rig", "up", "b", "--env", "STANDIN_BOOT=1s").start().reaches(stuckInBoot.sign)
	rig.check(syscall.Kill(laptop.pidIn("ssh.pid"), syscall.SIGKILL))
	c.exits(255).says("lost the connection", "club --host rig status")
	rig.eventually("the switch ends", func() bool {
		return rig.lastSwitch().Outcome == state.Verified
	})
	rig.wantServing("b")
}

func TestWhatCrossesSSH(t *testing.T) {
	rig := newUser(t)
	laptop := rig.laptop()
	laptop.env = append(laptop.env, "CLUB_HOST=rig")

	const awkward = "it's \"$HOME\" `id` \\ ! * ; é\n\xff"
	laptop.run(2, "show", awkward).says(strconv.Quote(awkward))

	const line = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB."
	laptop.run(1, "diagnose", laptop.write("boot.log", strings.Repeat("INFO loading\n", 1e4)+line+"\n")).says(line)
	piped := laptop.command("import", "-", "--dry-run")
	piped.Stdin = strings.NewReader("vllm serve org/piped-model")
	piped.start().exits(0).says("org/piped-model")

	if got := laptop.run(0, "folders", "config").stdout.String(); got != rig.home+"\n" {
		t.Errorf("the far folder is %q", got)
	}
	laptop.run(0, "--host=", "folders", "config").says(laptop.home)
	laptop.run(2, "--host=-V", "status").says("is not a host")

	rig.program(".local/bin/club", "echo unknown flag >&2; exit 2")
	laptop.run(2, "status").says("too old")
	rig.check(os.Remove(rig.path(".local/bin/club")))
	laptop.run(2, "status").says("club is not installed on rig")
	rig.check(os.Remove(laptop.path("key.pub")))
	laptop.run(2, "status").says("ssh could not log in to rig")
	for _, local := range [][]string{{"help"}, {"up", "--help"}, {"completion", "bash"}, {"__complete", "up", ""}} {
		laptop.run(0, local...)
	}
}
