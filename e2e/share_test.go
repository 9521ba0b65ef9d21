package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"club/internal/author/share"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
)

// inFolder runs a developer's tool, and returns what it prints.
func (u *user) inFolder(dir, name string, args ...string) string {
	u.Helper()
	cmd := exec.CommandContext(u.Context(), name, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		u.Fatalf("%s %v: %v\n%s", name, args, err, output)
	}
	return string(output)
}

// cleanClone is a repository of this one's files as they are now, which the
// binary was built from. The last commit may be older, or there may be none.
func (u *user) cleanClone() string {
	origin, clone := u.path("origin"), u.path("clone")
	u.inFolder(u.home, "git", "init", "-q", origin)
	u.inFolder("..", "git", "--git-dir", filepath.Join(origin, ".git"),
		"add", "cmd", "docs", "internal", "patches", "variants", "go.mod", "go.sum")
	identity := strings.Fields("-c user.name=Maintainer -c user.email=maintainer@example.org -c commit.gpgsign=false")
	u.inFolder(origin, "git", append(identity, "commit", "-qm", "Start")...)
	u.inFolder(u.home, "git", slices.Concat([]string{"clone", "-q"}, identity, []string{origin, clone})...)
	return clone
}

func TestFromANewVariantToAContribution(t *testing.T) {
	const name, token, key = "story-agents", "hf_AbCdEfGhIjKlMnOpQrStUvWxYz01234567", "correct-horse-battery"
	u := newUser(t)
	network, rig := u.ownNetwork(), u.ownCards(rigtest.NVLink())
	rigFile := u.rigFile(rig)
	u.run(0, "new", name, "--from", "dual-nvlink", "--set", "max-model-len=142000", "--set", "max-num-seqs=4")
	u.write(".env", "HF_TOKEN="+token+"\nVLLM_API_KEY="+key+"\n")
	u.write("notes/file", "")
	u.write("override.yaml", fmt.Sprintf(`
image: %s
model: %s
files: {chat-template: null}
args: {chat-template: null, quantization: null}
compose:
  labels: {proxy.rule: Host(llm.attic.example)}
  networks: [%s]
  volumes: ["%s:/notes:ro"]
`, standinImage, u.path("model"), network, u.path("notes")))

	u.run(0, "up", name, "--rig", rigFile)
	if c := u.onlyContainer(); c.Config.Labels["proxy.rule"] == "" || c.NetworkSettings.Networks[network] == nil {
		t.Fatal("the private parts are not in use, so their absence below would show nothing")
	}
	u.run(0, "report", "--verify", "--rig", rigFile).says(name+", running", "Passed on", "| tools | pass |", "RTX 3090")
	u.run(0, "share", name, "--rig", rigFile).
		says("compose.labels", "compose.networks", "compose.volumes", "Passed on", "other settings", "image, model")
	u.run(2, "share", name).says("exists already", "--force")
	u.run(0, "down")
	result := decode[share.Result](u.run(0, "share", name, "--rig", rigFile, "--output", "later", "--json"))
	if !strings.Contains(result.Gate, "Passed on") || result.Proven {
		t.Errorf("once the container is gone, got %+v", result)
	}

	clone := u.cleanClone()
	u.inFolder(clone, "git", "am", u.path("share-"+name+"/"+name+".patch"))
	maintainer := newDirectUser(t)
	maintainer.run(0, "lint", filepath.Join(clone, "variants"))
	u.inFolder(clone, "go", "test", "-run", "TestThePageOfBuiltInVariantsIsCurrent", "./internal/author/share")

	public := u.inFolder(clone, "git", "show", "--format=fuller")
	testkit.Contains(t, public,
		"+extends: dual-nvlink", "+  max-model-len: 142000", "+  max-num-seqs: 4", "+| `"+name+"`")
	for _, folder := range []string{"share-" + name, "later"} {
		for _, file := range result.Files {
			public += string(testkit.Must(fs.ReadFile(os.DirFS(u.path(folder)), file))(t))
		}
	}
	// Markdown's escapes must not hide a leak.
	public = strings.ReplaceAll(public, `\`, "")
	for _, private := range []string{token, key, "proxy.rule", "attic", network, u.home, rig.Cards[0].UUID} {
		if strings.Contains(public, private) {
			t.Errorf("%q leaks:\n%s", private, public)
		}
	}
}
