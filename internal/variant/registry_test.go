package variant_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"club/internal/testkit"
	"club/internal/variant"
)

func TestAVariantIsFoundByAnyOfItsNames(t *testing.T) {
	u := user{files: map[string]string{"variants/mine.yml": "{extends: vllm/minimal, aliases: m}"}}
	for ref, want := range map[string]string{
		"dual": "dual", "vllm/dual": "dual", "minimal": "single-card",
		"vllm/minimal": "single-card", "mine": "mine", "m": "mine",
	} {
		testkit.Equal(t, want, u.resolve(t, ref).Name)
	}
}

func TestAVariantIsFoundByItsPath(t *testing.T) {
	registry, s, dir := user{files: map[string]string{"elsewhere/trial.yaml": "extends: dual"}}.open(t)
	t.Chdir(dir)
	for _, ref := range []string{
		"elsewhere/trial.yaml", "./elsewhere/trial.yaml", filepath.Join(dir, "elsewhere/trial.yaml"),
	} {
		v := testkit.Must(registry.Resolve(ref, s, variant.Overrides{}))(t)
		testkit.Equal(t, "trial", v.Name)
	}
}

func TestAUsersFileTakesABuiltInNameAndCanExtendIt(t *testing.T) {
	u := user{files: map[string]string{"variants/single-card.yaml": "{extends: single-card, port: 9000}"}}
	for ref, port := range map[string]int{"single-card": 9000, "minimal": 9000, "tools-text": 8020} {
		v := u.resolve(t, ref)
		if v.Port != port || v.BuiltIn != (port == 8020) {
			t.Errorf("%s has port %d and BuiltIn %t, want port %d", ref, v.Port, v.BuiltIn, port)
		}
	}
}

func TestSharedParentsAndStrayFilesAreNotVariants(t *testing.T) {
	u := user{files: map[string]string{
		"variants/base/ours.yaml": "{extends: dual, port: 9000}", "variants/mine.yaml": "extends: base/ours",
		"variants/._mine.yaml": "\x00", "variants/notes.txt": "", "variants/old.yaml/x": "",
	}}
	builtIn, _, _ := user{}.open(t)
	registry, _, _ := u.open(t)
	testkit.Equal(t, slices.Sorted(slices.Values(append(builtIn.Names(), "mine"))), registry.Names())
	testkit.Equal(t, 9000, u.resolve(t, "mine").Port)
	if _, problem := u.try(t, "base/ours"); !strings.Contains(problem, "no variant named") {
		t.Errorf("a shared parent resolves as a variant: %q", problem)
	}
}

func TestABrokenFileStopsOnlyThoseThatUseIt(t *testing.T) {
	u := user{files: map[string]string{
		"variants/broken.yaml": "a: [", "variants/child.yaml": "extends: broken",
		"variants/good.yaml": "{extends: dual, aliases: [g]}",
		"variants/twin.yaml": "extends: dual", "variants/twin.yml": "extends: dual",
	}}
	for ref, want := range map[string]string{
		"dual": "", "minimal": "", "good": "", "g": "",
		"broken": "variants/broken.yaml:1", "child": "variants/broken.yaml:1",
		"twin": "variants/twin.yaml and variants/twin.yml",
	} {
		if _, problem := u.try(t, ref); !strings.HasPrefix(problem, want) || want == "" && problem != "" {
			t.Errorf("%s gives %q, want %q", ref, problem, want)
		}
	}
}

func TestAnOverrideForNoVariantGetsAWarning(t *testing.T) {
	const override = "variants:\n  minimal: {port: 1}\n  daul: {port: 2}"
	registry, _, dir := user{files: map[string]string{"override.yaml": override}}.open(t)
	testkit.Equal(t, []string{dir + `/override.yaml:3: there is no variant named "daul" (did you mean "dual"?)`},
		registry.Warnings())
}

func TestBuiltInVariantsDescribeThemselves(t *testing.T) {
	registry, s, _ := user{}.open(t)
	owners := map[string]string{}
	for _, name := range registry.Names() {
		v := testkit.Must(registry.Resolve(name, s, variant.Overrides{}))(t)
		for _, own := range []string{v.Description, v.Container} {
			if own == "" || owners[own] != "" {
				t.Errorf("%s has %q, which is empty or belongs to %q", name, own, owners[own])
			}
			owners[own] = name
		}
		for _, m := range v.Measured {
			if m.Rig == "" || m.Engine == "" || m.By == "" || len(m.Figures) == 0 {
				t.Errorf("%s has figures without their conditions: %+v", name, m)
			}
		}
	}
}

func TestLocalURL(t *testing.T) {
	for bind, want := range map[string]string{
		"127.0.0.1": "http://127.0.0.1:80", "0.0.0.0": "http://127.0.0.1:80", "": "http://127.0.0.1:80",
		"::": "http://[::1]:80", "192.168.1.5": "http://192.168.1.5:80",
	} {
		testkit.Equal(t, want, variant.LocalURL(bind, 80))
	}
}
