package e2e

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

var updateRenders = flag.Bool("update", false, "rewrite testdata/released/renders")

func TestReleasedRenders(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{
		"nvlink":  {"--rig", "nvlink"},
		"pcie":    {"--rig", "pcie"},
		"wsl2":    {"--rig", "wsl2"},
		"k8s":     {"--rig", "nvlink", "--format", "k8s", "--club-image", "club:test"},
		"shell":   {"--rig", "nvlink", "--format", "shell", "--venv", "venv"},
		"systemd": {"--rig", "nvlink", "--format", "systemd", "--venv", "venv"},
	} {
		t.Run(name, func(t *testing.T) {
			u, file := newUser(t), "renders/"+name+".txt"
			u.unset("PORT")
			u.program("venv/bin/vllm", "")
			u.program("venv/bin/llama-server", "")
			if *updateRenders {
				u.writeRenders(file, flags)
			}
			for _, want := range releasedSections(t, file) {
				got := u.rendered(want.name, flags)
				if got != want {
					diff := udiff.Unified("released", "now", want.text, got.text)
					t.Errorf("%s renders differently; if that is meant, run with -update\n%s", want.name, diff)
				}
			}
		})
	}
}

var unitUser = regexp.MustCompile(`(?m)^User=.*`)

// rendered is all that "club render" gives for a variant, with nothing of this machine in it.
func (u *user) rendered(variant string, flags []string) section {
	c := u.command(slices.Concat([]string{"render", variant, "--slot", "default"}, flags)...).start()
	exit := c.wait()
	text := fmt.Sprintf("exit %d\n%s== stdout ==\n%s", exit, c.stderr.String(), c.stdout.String())
	text = strings.NewReplacer(u.home, "{{home}}", u.binary, "{{club}}").Replace(text)
	return section{variant, unitUser.ReplaceAllString(text, "User={{user}}")}
}

func (u *user) writeRenders(file string, flags []string) {
	type offer struct {
		Name    string
		BuiltIn bool `json:"built_in"`
	}
	var all strings.Builder
	for _, v := range decode[[]offer](u.run(0, "list", "--json", "--rig", "nvlink")) {
		if v.BuiltIn {
			all.WriteString(u.rendered(v.Name, flags).String())
		}
	}
	u.check(os.WriteFile(releasedPath(file), []byte(all.String()), 0o644))
}
