package e2e

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"club/internal/testkit"
	"club/internal/testkit/rigtest"
)

func (u *user) shell(script string) *exec.Cmd {
	cmd := exec.CommandContext(u.Context(), "sh", u.write("run.sh", script))
	cmd.Env = u.env
	return cmd
}

func TestTheShellFormStartsTheRealEngine(t *testing.T) {
	u := newRealUser(t)
	u.env = append(u.env, "VLLM_API_KEY=the-key")
	installed := filepath.Dir(script(t, "engine-path.sh", "llama.cpp-b9222"))
	rendered := u.run(0, "render", "cpu", "--format", "shell", "--venv", installed).stdout.String()
	engine, log := u.shell(rendered), &output{}
	engine.Stdout, engine.Stderr = log, log
	u.check(engine.Start())
	t.Cleanup(func() {
		_ = engine.Process.Signal(syscall.SIGTERM)
		_ = engine.Wait()
	})
	u.eventually("it has loaded", func() bool { return strings.Contains(log.String(), "model loaded") })
	u.run(0, "verify", "--url", u.url(), "--variant", "cpu").says("pass  quality")
	u.run(1, "verify", "--url", u.url(), "--api-key", "wrong")
	u.run(0, "diagnose", u.write("engine.log", log.String()))
}

// newVenvUser has a vllm that prints what it was given, and a variant with a patch for it.
func newVenvUser(t *testing.T) (u *user, render []string) {
	u = newUser(t)
	u.program("my venv/bin/vllm", `printf '%s\n' "$@" "$AWKWARD" "$NCCL_P2P_LEVEL"
grep Cpus_allowed_list /proc/self/status`)
	u.write("my venv/lib/python3.12/site-packages/"+greeting, "WORD = 'oi'\n")
	u.write("patches/polite/patch.yaml", "edits: [{file: "+greeting+", find: oi, replace: good morning}]")
	u.variant("pair", "extends: a\ngpus: 2\npatches: [polite]\ndescription: \"two\\nlines\\\\\"")
	rig := rigtest.NVLink()
	rig.Cards[0].CPUAffinity, rig.Cards[1].CPUAffinity = "0", "0"
	return u, []string{
		"render", "pair", "--rig", u.rigFile(rig), "--venv", u.path("my venv"), "--pin-cpus",
		"--set", "chat-template-kwargs=" + awkwardValue, "--env", "AWKWARD=" + awkwardValue + " 50%", "--format",
	}
}

func TestTheShellFormChecksItsPatchesAndKeepsItsWords(t *testing.T) {
	u, render := newVenvUser(t)
	script := u.run(0, append(render, "shell")...).stdout.String()
	output, err := u.shell(script).CombinedOutput()
	if err == nil || !strings.Contains(string(output), "club patch apply") {
		t.Errorf("unpatched, it gave %v: %s", err, output)
	}
	u.run(0, "patch", "apply", "pair", "--site-packages", u.path("my venv"))
	lines := strings.Split(string(testkit.Must(u.shell(script).Output())(t)), "\n")
	for _, want := range []string{
		"serve", u.path("model"), awkwardValue, awkwardValue + " 50%", "NVL", u.port, "Cpus_allowed_list:\t0",
	} {
		if !slices.Contains(lines, want) {
			t.Errorf("%q is not among %q", want, lines)
		}
	}
}

func TestSystemdAcceptsTheUnits(t *testing.T) {
	u, render := newVenvUser(t)
	u.write(".env", "VLLM_API_KEY=the-key")
	units := []string{
		u.write("engine.service", u.run(0, append(render, "systemd")...).stdout.String()),
		u.write("gateway.service", u.run(0, "serve", "--print-unit", "--idle", "30m").stdout.String()),
	}
	analyze := script(t, "systemd-analyze.sh")
	output, err := exec.CommandContext(t.Context(), analyze, append([]string{"verify"}, units...)...).CombinedOutput()
	if err != nil || regexp.MustCompile(`(engine|gateway)\.service`).Match(output) {
		t.Errorf("%v\n%s", err, output)
	}
}
