package kube_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"club/internal/testkit"
)

func TestLinksLeadTheEngineToItsFiles(t *testing.T) {
	mine := own(t, "extends: dual\nmodel: a/b\nfiles: {chat-template: {model: c/d@v1, file: t.jinja}}")
	kinds := byKind(t, render(t, planner(t), mine, options(1, 1)))
	pod, root := kinds["Deployment"].Spec.Template.Spec, t.TempDir()
	link := func() ([]byte, error) {
		args := []string{"-c", kinds["ConfigMap"].Data["link-weights.sh"], "sh"}
		for _, arg := range pod.Init[1].Args {
			if filepath.IsAbs(arg) {
				arg = root + arg
			}
			args = append(args, arg)
		}
		return exec.CommandContext(t.Context(), "sh", args...).CombinedOutput()
	}
	if output, err := link(); err == nil || !strings.Contains(string(output), "was not downloaded") {
		t.Errorf("an empty volume gives %v: %s", err, output)
	}
	testkit.WriteFile(t, root+"/weights/hub/models--a--b/refs/main", "1234")
	testkit.WriteFile(t, root+"/weights/hub/models--a--b/snapshots/1234/config.json", "")
	testkit.WriteFile(t, root+"/weights/hub/models--c--d/snapshots/v1/nested/t.jinja", "")
	for range 2 { // an init container may run again
		testkit.Must(link())(t)
	}
	for _, file := range []string{
		pod.Containers[0].Args[0] + "/config.json", pod.Containers[0].flag("--chat-template"),
	} {
		testkit.Must(os.Stat(root + file))(t)
	}
}

func TestTheEngineStartsPatchedOrNotAtAll(t *testing.T) {
	for source, want := range map[string]string{
		"x = 1\n": "x = 2\n", "y = 1\n": "does not apply", "x = 1\nx = 1\n": "does not apply",
	} {
		dir := t.TempDir()
		module := testkit.WriteFile(t, dir+"/engine/module.py", source)
		edits := testkit.WriteFile(t, dir+"/edits.json",
			`[{"patch": "p", "file": "engine/module.py", "find": "x = 1", "replace": "x = 2"}]`)
		cmd := exec.CommandContext(t.Context(), "python3", "apply_edits.py", edits, "cat", module)
		cmd.Env = append(os.Environ(), "PYTHONPATH="+dir)
		output, err := cmd.CombinedOutput()
		if !strings.Contains(string(output), want) || (err == nil) != (want == "x = 2\n") {
			t.Errorf("%q gives %v: %s", source, err, output)
		}
	}
}
