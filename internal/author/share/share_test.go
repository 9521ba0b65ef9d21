package share_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"club/internal/author/share"
	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/switcher/state"
	"club/internal/testkit"
	"club/internal/variant"
	"club/internal/verify"
)

func TestPrivatePartsStayBehindAndAreListed(t *testing.T) {
	u := newUser(t, map[string]string{
		"variants/dual.yaml": "extends: dual\nargs: {max-num-seqs: 4}\n" +
			"compose: {cpuset: 0-3, dns: [10.9.8.7], shm_size: 8g}",
		"override.yaml": "compose: {networks: [zebra-net]}",
		"variants/mine.yaml": `
description: On zebra-net at llm.zebra.example, key zebra-key, in /mnt/zebra/x via zebra:4317  # ask zebra
extends: dual
container: vllm-qwen36-27b-dual
aliases: [minimal]
bind: 10.9.8.7
cache-dir: /mnt/zebra/cache
gpus: {cards: [GPU-0123abcd-0000]}
files: {chat-template: {model: /mnt/zebra/t.jinja, file: null, sha256: null}, extra: /zebra}
args: {max-model-len: 142000, download-dir: /zebra, tokenizer: "file:extra", otlp-traces-endpoint: "zebra:4317"}
env: {HTTPS_PROXY: "zebra:3128", HF_TOKEN: zebra-key, OTHER_KEY: "${UNSET}", OMP_NUM_THREADS: 2}
compose:
  labels: {rule: Host(llm.zebra.example)}
  networks: [zebra-net]
  volumes: ["/mnt/zebra:/z"]
  extra_hosts: ["zebra=10.9.8.7"]
measured: [{rig: two 3090s, engine: vLLM 0.25.1, by: z@zebra.example, code-tps: 90}]`,
	})
	result := u.shareMine()
	want := `description: On [name] at [name], key [hidden], in [path] via [name]
extends: dual
container: club-mine
args:
  max-model-len: 142000
  max-num-seqs: 4
env:
  OMP_NUM_THREADS: "2"
measured:
  - by: '[address]'
    engine: vLLM 0.25.1
    figures: {code-tps: 90}
    rig: two 3090s
compose:
  shm_size: 8g
`
	if diff := cmp.Diff(want, u.read("out/variants/mine.yaml")); diff != "" {
		t.Error(diff)
	}
	for _, file := range result.Files {
		if text := u.read("out/" + file); strings.Contains(text, "zebra") || strings.Contains(text, u.dir) {
			t.Errorf("%s leaks:\n%s", file, text)
		}
	}
	var keys []string
	for _, removal := range result.Removed {
		keys = append(keys, removal.Key)
	}
	testkit.Contains(t, strings.Join(keys, " "), "aliases", "container", "description",
		"measured", "bind", "cache-dir", "gpus.cards", "files.chat-template",
		"files.extra", "args.download-dir", "args.tokenizer", "args.otlp",
		"env.HTTPS_PROXY", "env.HF_TOKEN", "env.OTHER_KEY", "compose.cpuset",
		"compose.dns", "compose.labels", "compose.networks", "compose.volumes", "compose.extra_hosts", "comments")
	if len(result.Problems) > 0 {
		t.Error(result.Problems)
	}
}

func TestRefusalsHaveANextStepAndWriteNothing(t *testing.T) {
	for _, test := range []struct{ name, text, author, want string }{
		{"dual", "", "", "belongs to the built-in variant dual"},
		{"Minimal", "", "", "belongs to the built-in variant single-card"},
		{"mine", "model: /models/x", "", "mine.yaml:2: the model is a path"},
		{"mine", "image: nas.lan/vllm:v1", "", "private registry"},
		{"mine", "patches: [my-own]", "", "does not ship with club"},
		{"mine", "", "Ada <a@b.example>\nSubject: x", "is not a name with an e-mail address"},
	} {
		u := newUser(t, map[string]string{"variants/" + test.name + ".yaml": "extends: dual\n" + test.text})
		_, err := u.share(share.Options{Variant: test.name, Author: test.author})
		if _, statErr := os.Stat(filepath.Join(u.dir, "out")); err == nil || remedy.Of(err) == "" || statErr == nil {
			t.Fatalf("%+v: got %v", test, err)
		}
		testkit.Contains(t, err.Error(), test.want)
	}
}

func TestNothingIsOverwrittenWithoutForceAndTheOriginalNever(t *testing.T) {
	u := mine(t, "bind: 0.0.0.0")
	u.shareMine()
	for want, options := range map[string]share.Options{
		"exists already":      {Variant: "mine"},
		"is your own variant": {Variant: "mine", Output: u.dir, Force: true},
	} {
		if _, err := u.share(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	testkit.Contains(t, u.read("variants/mine.yaml"), "0.0.0.0")
}

func TestWhatCIWouldRefuseIsSaid(t *testing.T) {
	testkit.Contains(t, strings.Join(mine(t, "args: {kv-cache-dtype: k8v4}").shareMine().Problems, "\n"),
		"variants/mine.yaml:", "k8v4")
}

func TestTheGateIsProofOnlyOfTheSameSettings(t *testing.T) {
	later, earlier := time.Now().Add(time.Hour), time.Now().Add(-time.Hour)
	for _, test := range []struct {
		time   time.Time
		result verify.Result
		set    []string
		want   string
		proven bool
	}{
		{later, "", nil, "There is no gate result", false},
		{later, verify.Pass, nil, "Passed on", true},
		{later, verify.Fail, nil, "Failed on", false},
		{earlier, verify.Pass, nil, "files have changed since", false},
		{later, verify.Pass, []string{"max-num-seqs=1"}, "other settings than those shared: args.max-num-seqs.", false},
	} {
		u := mine(t, "args: {max-num-seqs: 4}")
		entry := state.Switch{
			Time: test.time, Variant: "mine",
			Request: launch.Request{Variant: "mine", Overrides: variant.Overrides{Set: test.set}},
		}
		if test.result != "" {
			entry.Checks = []verify.Check{{Name: "tools", Result: test.result}}
		}
		testkit.Check(t, state.Store{Dir: u.dir}.SaveSwitch(entry))
		if result := u.shareMine(); result.Proven != test.proven {
			t.Errorf("%+v: got %+v", test, result)
		}
		testkit.Contains(t, u.read("out/pull-request.md"), test.want)
		testkit.Contains(t, u.read("out/report.md"), test.want)
	}
}

func TestGitAppliesPatchesOneAfterAnother(t *testing.T) {
	repo := t.TempDir()
	git := func(args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "git",
			append([]string{"-c", "user.name=M", "-c", "user.email=m@example.org"}, args...)...)
		cmd.Dir, cmd.Env = repo, []string{"PATH=" + os.Getenv("PATH")}
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, output)
		}
		return string(output)
	}
	page := testkit.Must(share.BuiltInPage())(t)
	testkit.Check(t, os.Mkdir(filepath.Join(repo, "docs"), 0o755))
	testkit.WriteFile(t, filepath.Join(repo, share.PagePath), page)
	git("init")
	git("add", ".")
	git("commit", "-m", "Start")

	for name, authors := range map[string][2]string{
		"0-test": {"", "A club user <anonymous@club.invalid>"},
		"m-test": {"Zoë Ng <zoe@example.org>", "Zoë Ng <zoe@example.org>"},
		"z-test": {`"Ng, Z." <z@example.org>`, "<z@example.org>"},
	} {
		u := newUser(t,
			map[string]string{"variants/" + name + ".yaml": "extends: dual\n" +
				"description: \"é | <b>\\n---\\ndiff --git a b\""})
		testkit.Must(u.share(share.Options{Variant: name, Author: authors[0]}))(t)
		git("am", filepath.Join(u.dir, "out", name+".patch"))
		testkit.Contains(t, git("log", "-1", "--format=%an <%ae> %s"), authors[1]+" Add the variant "+name)
		testkit.Contains(t, git("show", "HEAD:"+share.PagePath), "| `"+name+"` | é \\| \\<b\\> --- diff")
		testkit.Contains(t, git("show", "HEAD:variants/"+name+".yaml"), u.read("out/variants/"+name+".yaml"))
	}
}
