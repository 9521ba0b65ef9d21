package variant_test

import (
	"fmt"
	"strings"
	"testing"

	"club/internal/host"
	"club/internal/testkit"
	"club/internal/variant"
)

func wantRefusal(t *testing.T, u user, ref, where, what string) {
	t.Helper()
	if _, problem := u.try(t, ref); !strings.HasPrefix(problem, where) || !strings.Contains(problem, what) {
		t.Errorf("got %.300q, want %q at %q", problem, what, where)
	}
}

func TestABadFileIsRefusedWithItsLine(t *testing.T) {
	tests := []struct {
		text string // follows "extends: dual"
		line int
		want string
	}{
		{"agrs: {}", 2, `unknown key "agrs" in a variant (did you mean "args"?)`},
		{"agrs:", 2, `unknown key "agrs"`},
		{"gpus:\n  cuont: 2", 3, `(did you mean "count"?)`},
		{"compose:\n  lables: {}", 3, `unknown Compose key "lables" (did you mean "labels"?)`},
		{"engine: llamacpp", 2, `(did you mean "llama.cpp"?)`},
		{"verify:\n  skip:\n    - tools\n    - quality", 5, "must be one of"},
		{"port: high", 2, `port must be a whole number from 1 to 65535, not "high"`},
		{"port: 70000", 2, "from 1 to 65535"},
		{"port: [1]", 2, "not a list"},
		{"args: [a]", 2, "args must be a map"},
		{"env: {A: {b: c}}", 2, "env.A must be text, not a map"},
		{"env: [A]", 2, "NAME=value"},
		{"image: Not An Image", 2, "must be an image"},
		{"bind: example.com", 2, "an IP address"},
		{"gpus: {min-memory: lots}", 2, "a size such as"},
		{"gpus: {link-mode: nvlnik}", 2, `(did you mean "nvlink"?)`},
		{"format: 2", 2, "needs a newer club"},
		{"port: 1\nport: 2", 3, "given twice"},
		{"args:\n  max-model-len: 1\n  max_model_len: 2", 4, "given twice"},
		{"args:\n  enforce-eager:", 3, "has no value"},
		{"args:\n  max-model-len 1: true", 3, "not a flag's name"},
		{"args:\n  api-key: x", 3, "would put a secret on the command line"},
		{"args:\n  host: 0.0.0.0", 3, "sets the engine's host itself"},
		{"env:\n  MY_TOKEN: ${UNSET}", 3, "needs the setting UNSET"},
		{"compose:\n  labels: {' club.slot': x}", 3, "is reserved"},
		{"args:\n\tseed: 1", 3, "not valid YAML"},
		{"description: a: b", 2, "not valid YAML"},
		{"---\nport: 1", 3, "a second YAML document"},
	}
	for _, test := range tests {
		t.Run(test.text, func(t *testing.T) {
			wantRefusal(t, mine("extends: dual\n"+test.text), "mine",
				fmt.Sprintf("variants/mine.yaml:%d: ", test.line), test.want)
		})
	}
}

func TestOtherBadInputIsRefusedWithItsPlace(t *testing.T) {
	const own = "variants/mine.yaml"
	one := func(name, text string) user { return user{files: map[string]string{name: text}} }
	tests := map[string]struct {
		user             user
		ref, where, what string
	}{
		"unknown name":   {user{}, "dual-nvlnk", "there is no", `(did you mean "dual-nvlink"?)`},
		"unknown parent": {mine("\nextends: daul"), "mine", own + ":2", `(did you mean "dual"?)`},
		"missing file":   {user{}, "/no/such.yaml", "/no/such.yaml", "no such file"},
		"its own parent": {mine("extends: mine"), "mine", own + ":1", "cycle: mine → mine"},
		"cycle": {user{files: map[string]string{own: "extends: b", "variants/b.yaml": "\nextends: mine"}},
			"mine", "variants/b.yaml:2", "cycle: mine → b → mine"},
		"empty file": {mine(""), "mine", own + ":1", "has no model"},
		"not a map":  {mine("dual"), "mine", own + ":1", "must be a map"},
		"file name": {one("variants/my own.yaml", "extends: dual"), "my own",
			"variants/my own.yaml", "cannot be a variant's name"},
		"override's key": {one("override.yaml", "variants:\n  dual:\n    prot: 1"),
			"dual", "override.yaml:3", `"port"?`},
		"override extends": {one("override.yaml", "extends: dual"), "dual",
			"override.yaml:1", "cannot change a variant's parent"},
		"setting in .env":  {one(".env", "\nPORT=x"), "dual", "PORT (.env:2)", "a whole number"},
		"setting in shell": {user{shell: []string{"SPEC_N=-1"}}, "dual", "SPEC_N (environment)", "from 0 to 64"},
		"flag":             {user{flags: variant.Overrides{Port: "0"}}, "dual", "--port", "from 1 to 65535"},
		"--env alone":      {user{flags: variant.Overrides{Env: []string{"X"}}}, "dual", "--env", "X has no value"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { wantRefusal(t, test.user, test.ref, test.where, test.what) })
	}
}

func TestLimits(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("x-0: &a0 [x, x]\n")
	for i := range 12 {
		fmt.Fprintf(&bomb, "x-%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	long, copies := strings.Repeat("x", 500_000), "\nx-b: ["+strings.Repeat("*a,", 20)+"]"
	tests := map[string]struct{ text, want string }{
		"file size":       {strings.Repeat("#", host.MaxTextSize+1), "larger than the limit of 1MiB"},
		"many values":     {bomb.String(), "too large once aliases are expanded"},
		"long values":     {"x-a: &a " + long + copies, "too large once aliases are expanded"},
		"long keys":       {"x-a: &a\n  ? " + long + "\n  : 1" + copies, "too large once aliases are expanded"},
		"alias to itself": {"x-a: &a [*a]", "too large once aliases are expanded"},
		"depth": {"x-a: " + strings.Repeat("[",
			variant.MaxDepth+1) + strings.Repeat("]", variant.MaxDepth+1), "32 levels"},
		"depth, with dots": {"args: {" + strings.Repeat("a.", 2*variant.MaxDepth) + "a: 1}", "not a flag's name"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { wantRefusal(t, mine(test.text), "mine", "variants/mine.yaml:", test.want) })
	}
}

func TestAChainOfParentsIsBounded(t *testing.T) {
	u := user{files: map[string]string{"variants/v0.yaml": "{image: a, model: b/c}"}}
	for i := range variant.MaxParents + 1 {
		u.files[fmt.Sprintf("variants/v%d.yaml", i+1)] = fmt.Sprintf("extends: v%d", i)
	}
	testkit.Equal(t, "b/c", u.resolve(t, fmt.Sprint("v", variant.MaxParents)).Model)
	wantRefusal(t, u, fmt.Sprint("v", variant.MaxParents+1), "variants/v1.yaml:1", "more parents than the limit")
}
