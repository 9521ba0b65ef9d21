package launch_test

import (
	"strings"
	"testing"

	"club/internal/engine/engines"
	"club/internal/launch"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
	"club/internal/variant"
)

// builtInLaunches returns each of for3090s over NVLink and, where it runs so, over PCIe.
func builtInLaunches(t *testing.T) []*launch.Launch {
	var launches []*launch.Launch
	p := machine{rig: rigtest.CrossedPairs()}.planner(t)
	// The reranker is not among them, since fit has no record of it.
	for _, name := range append([]string{"rerank-bge"}, for3090s...) {
		l, err := plan(t, p, launch.Request{Variant: name})
		testkit.Check(t, err)
		launches = append(launches, l)
		if len(l.Cards) > 1 && l.Variant.GPUs.Link == "" {
			l, err = plan(t, p, launch.Request{Variant: name, Overrides: variant.Overrides{Link: "pcie"}})
			testkit.Check(t, err)
			launches = append(launches, l)
		}
	}
	return launches
}

func TestEveryBuiltInHasACatalogAndPassesIt(t *testing.T) {
	for _, l := range builtInLaunches(t) {
		v := l.Variant
		v.Args = l.Setup.Args
		catalog := engines.Of(v).Flags.For(v.Image)
		if catalog == nil {
			t.Errorf("%s: %s has no catalog; CONTRIBUTING.md says how to add one", v.Name, v.Image)
		} else if problems := catalog.Check(v, nil); problems != nil {
			t.Errorf("%s: %v", v.Name, problems)
		}
	}
}

func TestWrongFlagsAreRefusedTogetherWithTheirLines(t *testing.T) {
	p := mine("args:\n  kv-cache-dtype: k8v4\n  enable-log-stats: true\n" +
		"  speculative-config:\n    metod: mtp\n    enforce_eager: true").planner(t)
	_, err := plan(t, p, launch.Request{Variant: "mine"})
	for _, want := range []string{
		"mine.yaml:3: kv-cache-dtype", "mine.yaml:4: vLLM 0.25.1 has no flag",
		`mine.yaml:6: speculative-config has no key "metod"`,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q is missing from: %v", want, err)
		}
	}
	l := testkit.Must(plan(t, p, launch.Request{Variant: "mine", Allow: []string{"flags"}}))(t)
	wantWarning(t, l, `(did you mean "turboquant_k8v4"?) (allowed by --allow flags)`)
}
