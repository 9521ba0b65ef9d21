package importer_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"club/internal/engine/vllm"
	"club/internal/launch"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
	"club/internal/variant"
)

// behaviour leaves out what names and describes a variant.
var behaviour = cmp.Options{
	cmpopts.IgnoreFields(variant.Variant{}, "Name", "Description", "Aliases", "Status",
		"Extends", "Container", "Measured", "Values", "BuiltIn"),
	cmpopts.EquateEmpty(),
}

func randomVariant(r *rand.Rand, parent variant.Variant) string {
	some := func(section string, lines ...string) string {
		var chosen []string
		for _, line := range lines {
			if r.IntN(4) == 0 {
				chosen = append(chosen, line)
			}
		}
		if section == "" {
			return strings.Join(chosen, "\n") + "\n"
		}
		return section + ": {" + strings.Join(chosen, ", ") + "}\n"
	}
	args := []string{
		fmt.Sprint("ctx-size: ", 1024<<r.IntN(6)), "mmap: false", "temp: 0.70",
		"jinja: null", "seed: -1", `chat-template-kwargs: {a: "b c"}`,
	}
	if parent.Engine == vllm.Engine.Name {
		args = []string{
			fmt.Sprint("max-model-len: ", 1024<<r.IntN(6)), "enable-prefix-caching: false",
			"speculative-config: null", "enforce-eager: true",
			"limit-mm-per-prompt: {image: 2}", "cudagraph-capture-sizes: [1, 2]",
			`hf-overrides: '{"a": null}'`, "disable-custom-all-reduce: true",
		}
	}
	return "extends: " + parent.Name + "\n" + some("args", args...) +
		some("", fmt.Sprint("port: ", 1024+r.IntN(60000)), "bind: 0.0.0.0", "served-name: [one, two]",
			"model: org/other@v2", "verify: {essay-tokens: 99}",
			"task: "+[]string{"chat", "embed", "rerank"}[r.IntN(3)], "cache-dir: /srv/cache", "gpus: {pin-cpus: true}",
			"patch-set: {folder: /srv/set, command: sh /patch-set/run, expect: done}") +
		some("env", `ODD: 'a $b "c" ${D}'`, "NCCL_P2P_DISABLE: 1", "OMP_NUM_THREADS: null",
			`PYTORCH_CUDA_ALLOC_CONF: "expandable_segments:False"`) +
		some("compose", "labels: {proxy.rule: 'Host(`a`)'}", "networks: [proxy]",
			`volumes: ["/srv/a:/a:ro", "kept:/kept"]`, "cpuset: 0-3",
			"dns: 192.0.2.1", "restart: always", "ulimits: {memlock: -1}",
			`ports: ["9100:9100"]`, "deploy: {resources: {limits: {memory: 8g}}}")
}

func TestRenderThenImportGivesAnEqualVariant(t *testing.T) {
	const cases = 120
	m := newMachine(t, nil)
	names, rendered := m.Registry.BuiltInNames(), 0
	for seed := range uint64(cases) {
		r := rand.New(rand.NewPCG(seed, 5))
		parent := testkit.Must(m.Registry.BuiltIn(names[int(seed)%len(names)]))(t)
		m.rig = rigtest.Random(r)
		cdi := r.IntN(2) == 0
		m.Host = func(context.Context) launch.Host { return launch.Host{CDI: cdi} }
		source := randomVariant(r, parent)
		want, err := m.Plan(t.Context(), launch.Request{Variant: m.write(t, "random.yaml", source)})
		if err != nil {
			continue // the rig cannot run it
		}
		rendered++
		got, result := m.imported(t, string(want.File))
		if diff := cmp.Diff(want.Variant, got.Variant, behaviour); diff != "" || len(result.LeftOut) > 0 {
			t.Fatalf("seed %d (-want +got):\n%s\n%s\n%s", seed, diff, source, result.File)
		}
	}
	if rendered < cases/3 {
		t.Errorf("only %d of %d cases rendered", rendered, cases)
	}
}

func TestEditsToARenderedFileWinOverItsLabel(t *testing.T) {
	m := newMachine(t, nil)
	l := testkit.Must(m.Plan(t.Context(), launch.Request{Variant: "dual-agents"}))(t)
	service, label, _ := strings.Cut(string(l.File), "club.identity")
	service = strings.NewReplacer("142000", "99000", ":8012:", ":9000:", "Lorbus--", "Other--",
		"- --trust-remote-code", "", "target: /patches", "target: /x").Replace(service)

	got, _ := m.imported(t, service+"club.identity"+label)
	v := got.Variant
	if v.Args.Text("max-model-len") != "99000" || v.Port != 9000 || !strings.HasPrefix(v.Model, "Other/") ||
		v.Args["trust-remote-code"] != nil || len(v.Patches) > 0 {
		t.Errorf("an edit was lost: %v", m.values(v))
	}
}
