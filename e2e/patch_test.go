package e2e

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"

	"club/internal/testkit"
)

const (
	sitePackages = "opt/python/lib/python3.12/site-packages/"
	greeting     = "vllm/core/greeting.py"
)

// pythonImage holds a real Python, and a "vllm serve" that logs the word in
// vllm.core.greeting before it becomes the stand-in.
func (u *user) pythonImage(word string) string {
	const serve = `#!/bin/sh
shift
python3 -c 'from vllm.core.greeting import WORD; print(WORD)'
exec /standin "$@"`
	name := strings.Replace(standinImage, ":", "-"+u.slot+":", 1)
	files := map[string]string{"bin/vllm": serve, sitePackages + greeting: "WORD = '" + word + "'\n"}
	made := u.makePythonImage(name, files)
	u.Cleanup(func() {
		u.removeEverything()
		removeImage(name)
		removeImage(made)
	})
	return name
}

// makePythonImage adds the stand-in, an empty package vllm and further files to a real Python.
func (u *user) makePythonImage(name string, files map[string]string) (id string) {
	files["standin"], files[sitePackages+"vllm/__init__.py"] = string(standinLayer), ""
	config := &container.Config{Image: script(u, "python-image.sh"), Entrypoint: []string{"vllm", "serve"}}
	offline := &container.HostConfig{NetworkMode: "none"}
	source := testkit.Must(engine.ContainerCreate(u.Context(), config, offline, nil, nil, ""))(u).ID
	defer func() { u.check(engine.ContainerRemove(context.Background(), source, container.RemoveOptions{})) }()
	u.check(engine.CopyToContainer(u.Context(), source, "/", archive(files), container.CopyToContainerOptions{}))
	return testkit.Must(engine.ContainerCommit(u.Context(), source, container.CommitOptions{Reference: name}))(u).ID
}

func newPatchingUser(t *testing.T) *user {
	u := newUser(t)
	u.write("patches/polite/patch.yaml", "why: manners\nedits: [{file: "+greeting+", find: oi, replace: good morning}]")
	u.variant("patched", "extends: a\npatches: [polite]\nimage: "+u.pythonImage("oi"))
	return u
}

func TestAPatchIsAppliedAndConfirmed(t *testing.T) {
	u := newPatchingUser(t)
	u.run(0, "render", "patched").says("Not applied yet: polite", "not-made-yet")
	u.run(0, "patch", "check", "patched").says("applies  polite")
	u.run(0, "up", "patched").says("Python imports the files patched by polite")
	u.run(0, "logs").says("good morning")
	u.run(0, "up", "patched").says("Nothing to change")
	u.check(os.RemoveAll(u.path("state/patched")))
	u.run(0, "up", "patched").says("Applying polite", "Nothing to change")

	u.write("compose.yaml", u.run(0, "render", "patched").stdout.String())
	u.run(0, "down")
	u.compose("up", "--detach")
	u.eventually("it answers", u.answers)
	u.run(0, "logs").says("good morning")
}

func TestADryRunTriesThePatchesAndStoresNothing(t *testing.T) {
	u := newPatchingUser(t)
	u.check(os.Remove(u.path("flags")))
	u.run(0, "up", "patched", "--dry-run").asked(true).says("Applying polite", "/"+greeting, "Would start patched")
	for _, folder := range []string{"flags", "state"} {
		if _, err := os.Stat(u.path(folder)); err == nil {
			t.Errorf("it made the folder %s", folder)
		}
	}
}

func TestAPatchThatNoLongerAppliesIsRefusedBeforeTheStop(t *testing.T) {
	u := newPatchingUser(t)
	u.run(0, "up", "patched")
	started := u.onlyContainer().State.StartedAt
	u.pythonImage("hey") // the tag now means another image
	u.run(2, "up", "patched").says(`does not have the anchor "oi"`)
	u.run(1, "patch", "check", "patched").says("fails")
	if u.onlyContainer().State.StartedAt != started {
		t.Error("the server was stopped")
	}
}

func TestAShadowedPatchFailsTheGate(t *testing.T) {
	u := newPatchingUser(t)
	u.write("checkout/vllm/__init__.py", "")
	u.write("checkout/"+greeting, "WORD = 'oi'\n")
	mount := u.path("checkout") + ":/checkout:ro"
	u.variant("shadowed", "extends: patched\nenv: {PYTHONPATH: /checkout}\ncompose: {volumes: ['"+mount+"']}")
	u.run(1, "up", "shadowed").says("fail  patches", "/checkout/"+greeting)
}

func TestAnOutsidePatchSetIsHeldToItsMarkers(t *testing.T) {
	u := newPatchingUser(t)
	u.variant("outside", `
extends: patched
patches: null
patch-set:
  folder: ../set
  command: sh /patch-set/apply.sh
  expect: ["applied:", all done]
  forbid: [FAILED]`)
	u.run(2, "up", "outside").says("outside.yaml:5", "does not exist")
	for script, complaint := range map[string]string{
		"echo applied: one":                             `never logged "all done"`,
		"echo applied: one; echo FAILED; echo all done": "reports a failure",
		"exit 7": "exited with code 7",
	} {
		u.write("set/apply.sh", script)
		u.run(1, "up", "outside").says(complaint)
	}
	u.write("set/apply.sh", "echo applied: one; echo all done")
	u.run(0, "up", "outside").says("pass  patches")
	u.run(0, "status").says("KV pool", "613,120 tokens")
}
