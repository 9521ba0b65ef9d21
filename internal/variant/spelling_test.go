package variant_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"club/internal/testkit"
	"club/internal/variant"
)

// spellings holds the parts of one variant, each in every way to write it.
var spellings = [][]string{
	{"extends: dual", "extends: vllm/dual", "Extends: 'dual'  "},
	{"port: 9000", `port: "9000"`, "PORT: 9000.0"},
	{"served-name: naïve", "served_name: [naïve]", "served-name:\n- naïve"},
	{"status: deprecated", "status: Deprecated"},
	{"gpus: {count: 2, min-memory: 20GiB}", "gpus:\n    count: '2'\n    min_memory: 20 GB",
		"gpus: {min-memory: 20480MiB}"},
	{"env: {A: 1, B: x=y}", "env: [A=1, B=x=y]", "compose:\n  environment:\n    A: '1'\n    B: x=y"},
	{"verify: {first-token-timeout: 120}", "verify: {first_token_timeout: 2m}"},
	{
		"args: {max-model-len: 4096, gpu-memory-utilization: 0.9, trust-remote-code: false, " +
			"speculative-config: {method: x}}",
		"args:\n  max_model_len: '4096'\n  gpu_memory_utilization: .9\n" +
			"  no-trust-remote-code: true\n  speculative_config.method: x",
		"x-a: &a {--max-model-len: 4096, --trust-remote-code: 'False'}\n" +
			"args: {<<: *a, gpu-memory-utilization: '0.9', speculative-config.method: x}",
	},
	{"", "format: 1", "# a comment"},
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func respelled(r *rand.Rand) string {
	text := pick(r, "", "---\n", "\n# mine\n")
	var parts []string
	for _, i := range r.Perm(len(spellings)) {
		parts = append(parts, pick(r, spellings[i]...))
	}
	text += strings.Join(parts, pick(r, "\n", "\n\n", " # why\n")) + pick(r, "", "\n", "\n---\n")
	return strings.ReplaceAll(text, "\n", pick(r, "\n", "\r\n", "\r"))
}

func TestRespellingAFileNeverChangesTheVariant(t *testing.T) {
	meaning := func(u user) variant.Variant {
		v := u.resolve(t, "mine")
		v.Extends, v.Values = "", nil
		for name := range v.Args {
			v.Args[name] = v.Args.Text(name) // as the engine gets it
		}
		return v
	}
	var plain []string
	for _, ways := range spellings {
		plain = append(plain, ways[0])
	}
	want := meaning(mine(strings.Join(plain, "\n")))

	r := rand.New(rand.NewPCG(1, 1))
	for range 150 {
		text := respelled(r)
		saved, err := pick(r, unicode.UTF8, unicode.UTF8BOM,
			unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)).NewEncoder().String(text)
		testkit.Check(t, err)
		got := meaning(user{files: map[string]string{"variants/mine" + pick(r, ".yaml", ".yml", ".YAML"): saved}})
		testkit.Equal(t, want, got, cmpopts.EquateEmpty())
		if t.Failed() {
			t.Fatalf("from:\n%s", text)
		}
	}
}

func TestADamagedFileResolvesOrIsRefusedByName(t *testing.T) {
	pieces := []string{
		"", ":", "-", "[", "]", "{", "}", "'", "\t", "\n", "\x00", "\xff", "*a",
		"&a ", "null", "~", "!!binary ", "? ", "<<: ", ".", "1e999",
		"\ncompose: {ports: [{target: 8000}, ~], volumes: [~, {source: ~}], networks: [a]}\n",
		"\nfiles: {a: ~, b: {model: ~}}\n",
		"\nmeasured: [{a: 1}]\n", "\ncompose: ~\n", "\nargs: {model: ~, port: ~}\n", "\ngpus: {cards: [~]}\n",
	}
	registry, s, dir := user{}.open(t)
	path := filepath.Join(dir, "mine.yaml")
	r := rand.New(rand.NewPCG(2, 2))
	var refused, resolved int
	for range 1000 {
		data := []byte(respelled(r))
		for range 1 + r.IntN(2) {
			at := r.IntN(len(data) + 1)
			data = slices.Replace(data, at, min(len(data), at+r.IntN(4)), []byte(pick(r, pieces...))...)
		}
		testkit.Check(t, os.WriteFile(path, data, 0o644))
		_, err := registry.Resolve(path, s, variant.Overrides{})
		switch {
		case err == nil:
			resolved++
		case strings.HasPrefix(err.Error(), path+":"):
			refused++
		default:
			t.Fatalf("%v\ndoes not name the file:\n%s", err, data)
		}
	}
	if refused == 0 || resolved == 0 {
		t.Errorf("%d refused and %d resolved: the damage tests only one side", refused, resolved)
	}
}
