package author

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"club/internal/launch"
	"club/internal/patch"
	"club/internal/testkit"
	"club/internal/variant"
	"club/internal/weights"
	"club/patches"
	"club/variants"
)

func linterFor(t *testing.T, files map[string]string) (Linter, string) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
			t.Fatalf("cannot write %s", path)
		}
	}
	registry, err := variant.Open(variants.FS, dir)
	catalog, patchErr := patch.Open(patches.FS, dir)
	if err != nil || patchErr != nil {
		t.Fatal(err, patchErr)
	}
	return Linter{&launch.Planner{Registry: registry, Patches: catalog,
		Slot: launch.DefaultSlot, Store: weights.Store{Cache: dir}}}, dir
}

func summary(findings []Finding) string {
	var all []string
	for _, f := range findings {
		all = append(all, string(f.Severity)+" "+f.Check)
	}
	return strings.Join(slices.Compact(all), ", ")
}

func TestEachMistakeIsFound(t *testing.T) {
	const secret = "hf_abcdefghijklmnopqrstuvwx"
	for text, want := range map[string]string{
		"":                                      "",
		"env: {HF_TOKEN: '${HF_TOKEN:?}'}":      "",
		"gpus: {cards: [2, 3], link-mode: p2p}": "",
		"prot: 8000":                            "error schema",
		"args: {max-model-lne: 5}":              "error launch",
		"args: {kv-cache-dtype: turboquant_k8v4}":                           "error launch",
		"patches: [nonesuch]":                                               "error launch",
		"compose: {blkio_config: {weight: 300}}":                            "error launch",
		"gpus: {link: nvlink, link-mode: pcie}":                             "error launch",
		"container: vllm-qwen36-27b-dual":                                   "error container",
		"aliases: [minimal]":                                                "error alias",
		"aliases: [quad]":                                                   "error alias",
		"image: vllm/vllm-openai":                                           "warning unpinned-image",
		"image: vllm/vllm-openai:cu130-nightly":                             "warning unpinned-image",
		"image: vllm/vllm-openai:nightly-07351e0883":                        "",
		"cache-dir: /big/disk":                                              "warning private-path",
		"env: {LOGS: /home/ann/logs}":                                       "warning private-path",
		"env: {HF_TOKEN: " + secret + "}":                                   "error secret",
		"env: {PROXY: 'http://a:" + secret + "@h'}":                         "error secret",
		"measured: [{figures: {tps: 70}}]":                                  "error measured",
		"compose: {privileged: true}":                                       "warning risk",
		"compose: {privileged: false}":                                      "",
		"compose: {volumes: ['/var/run/docker.sock:/var/run/docker.sock']}": "warning risk",
	} {
		linter, _ := linterFor(t, map[string]string{
			"variants/mine.yaml": "extends: dual\ndescription: Mine\n" + text,
			"override.yaml":      "compose: {privileged: true}",
		})
		findings := linter.Check(t.Context(), "mine", false)
		if got := summary(findings); got != want {
			t.Errorf("%s: got %+v, want %q", text, findings, want)
		}
		for _, f := range findings {
			if strings.Contains(f.Message+f.Remedy, secret) {
				t.Errorf("the secret is repeated: %+v", f)
			}
		}
	}
}

func TestACopiedFileIsCaughtInTheRepository(t *testing.T) {
	dual := testkit.Must(variants.FS.ReadFile("dual.yaml"))(t)
	linter, dir := linterFor(t, map[string]string{
		"repo/variants.go": "",
		"repo/copy.yaml":   string(dual) + "compose: {labels: {proxy.enable: 'true'}}",
	})
	testkit.Check(t, os.CopyFS(filepath.Join(dir, "repo"), variants.FS))
	got := summary(linter.Check(t.Context(), filepath.Join(dir, "repo/copy.yaml"), false))
	if want := "error container, error description, error private"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheBuiltInsPass(t *testing.T) {
	linter, _ := linterFor(t, nil)
	checked, findings := linter.CheckAll(t.Context(), []string{"../../variants"}, false)
	if !OK(findings) || checked != len(linter.Planner.Registry.BuiltInNames()) {
		t.Errorf("checked %d: %+v", checked, findings)
	}
}
