package launch_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"club/internal/engine/vllm"
	"club/internal/launch"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
	"club/internal/topology"
)

func TestEachRuleHoldsForItsCombinationOnly(t *testing.T) {
	small := rigtest.NVLink()
	small.Cards[0].Memory, small.Cards[1].Memory = 20*topology.GiB, 20*topology.GiB
	const (
		turbo  = "args: {kv-cache-dtype: turboquant_3bit_nc, speculative-config: null}\n"
		cached = "args: {enable-prefix-caching: true}\n"
		w4a8   = "env: {VLLM_MARLIN_INPUT_DTYPE: int8}\n"
		mamba  = "patches: [mamba-drop-eagle-block]\n"
	)
	image := func(tag string) string { return "image: vllm/vllm-openai:" + tag + "\n" }
	tried := map[string]bool{}
	for _, test := range []struct {
		text, rule string
		rig        topology.Rig
	}{
		{text: ""},
		{text: turbo},
		{text: "args: {kv-cache-dtype: turboquant_k8v4}", rule: "turboquant-speculative"},
		{text: "args: {kv-cache-dtype: turboquant_k8v4, speculative-config: null, spec-method: ngram}",
			rule: "turboquant-speculative"},
		{text: turbo + image("v0.23.0"), rule: "turboquant-workspace"},
		{text: turbo + image("nightly")},
		{text: turbo, rule: "turboquant-small-cards", rig: small},
		{text: cached, rule: "mtp-prefix-cache"},
		{text: cached + image("nightly"), rule: "mtp-prefix-cache"},
		{text: cached + "model: org/dense-model"},
		{text: cached + mamba},
		{text: "args: {enable-prefix-caching: null}"},
		{text: "args: {enable-prefix-caching: null}\n" + image("v0.29.0"), rule: "mtp-prefix-cache"},
		{text: cached + mamba + image("v0.27.1"), rule: "mtp-async-scheduling"},
		{text: w4a8, rule: "int8-autoround"},
		{text: w4a8 + "patches: [negscale-fold]", rule: "int8-autoround"},
		{text: w4a8 + "patches: [negscale-fold, inc-w4a8]"},
		{text: `env: {VLLM_MARLIN_INPUT_DTYPE: ""}`, rule: "empty-marlin-dtype"},
		{text: "model: ../plain", rule: "auto-round-elsewhere"},
		{text: "gpus: {count: 1}", rule: "single-card-agents"},
	} {
		m := mine(test.text)
		m.files["plain/config.json"] = "{}"
		m.rig, tried[test.rule] = test.rig, true
		unrelated := []string{"fit", "flags"}
		l, refusal := plan(t, m.planner(t), launch.Request{Variant: "mine", Allow: unrelated})
		for _, rule := range vllm.Engine.Rules.All() {
			refused := strings.Contains(fmt.Sprint(refusal), rule.Problem)
			warned := slices.ContainsFunc(l.Warnings, func(w string) bool { return strings.Contains(w, rule.Problem) })
			if holds := rule.Name == test.rule; refused != (holds && rule.Silent) || warned != (holds && !rule.Silent) {
				t.Errorf("%q: %s refused %v, warned %v", test.text, rule.Name, refused, warned)
			}
		}
		if test.rule != "" {
			_, err := plan(t, m.planner(t), launch.Request{Variant: "mine", Allow: append(unrelated, test.rule)})
			testkit.Check(t, err)
		}
	}
	for _, rule := range vllm.Engine.Rules.All() {
		if !tried[rule.Name] && !rule.Note || len(rule.Sources) == 0 || rule.Remedy == "" {
			t.Errorf("%s lacks a test, a source or a remedy", rule.Name)
		}
	}
}

func TestNotesAreHintsAndNoWarnings(t *testing.T) {
	const crash, uncached = "#50021", "dual-agents has it on"
	for _, test := range []struct {
		name             string
		set, allow, want []string
	}{
		{name: "dual", want: []string{crash, uncached}},
		{name: "quad", want: []string{crash, uncached}},
		{name: "dual", allow: []string{"mtp-under-load"}, want: []string{uncached}},
		{name: "dual", set: []string{"speculative-config=null"}, want: []string{uncached}},
		{name: "dual-agents", want: []string{crash}},
		{name: "dual-agents", set: []string{"enable-prefix-caching=false"}, want: []string{crash}},
		{name: "qwen38-fidelity", want: []string{crash}},
		{name: "dual-turbo"},
		{name: "moe-dual"},
	} {
		request := withSet(test.name, test.set...)
		request.Allow = test.allow
		l := testkit.Must(plan(t, machine{rig: rigtest.CrossedPairs()}.planner(t), request))(t)
		if !slices.EqualFunc(l.Hints, test.want, strings.Contains) {
			t.Errorf("%+v: the hints are %q", test, l.Hints)
		}
		testkit.Equal(t, l.Placement.Warnings, l.Warnings)
	}
}
