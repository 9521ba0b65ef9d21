package launch_test

import (
	"strings"
	"testing"

	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
	"club/internal/topology"
	"club/internal/variant"
)

func smallCard() topology.Rig {
	rig := rigtest.OneCard()
	rig.Cards[0].Memory = 12 * topology.GiB
	return rig
}

func TestRefusals(t *testing.T) {
	own := launch.Request{Variant: "mine"}
	tests := map[string]struct {
		machine machine
		request launch.Request
		want    []string
	}{
		"no bridge": {machine{rig: rigtest.PCIe()}, launch.Request{Variant: "dual-nvlink"},
			[]string{"dual-nvlink cannot run", "NVLink"}},
		"unknown card": {machine{}, launch.Request{Variant: "dual", Overrides: variant.Overrides{GPUs: "0,7"}},
			[]string{"cannot run", "7"}},
		"no default": {machine{rig: smallCard()}, launch.Request{}, []string{"no default variant fits"}},
		"unknown rule": {machine{}, launch.Request{Variant: "dual", Allow: []string{"disk-ful"}},
			[]string{`"disk-full"?`}},
		"GPU runtime": {machine{shell: []string{"CLUB_GPU_RUNTIME=cid"}}, launch.Request{Variant: "dual"},
			[]string{"CLUB_GPU_RUNTIME (environment): must be classic or cdi"}},
		"all at once": {mine("args: {max-num-seqs: few}\nmodel: nonsense\ngpus: 4"), own,
			[]string{"mine.yaml:2: max-num-seqs must be", "mine.yaml:3: model", "cannot run"}},
		"a patch's version too": {mine("image: vllm/vllm-openai:v0.20.0\npatches: [negscale-fold]\ngpus: 4"), own,
			[]string{"negscale-fold is for vLLM 0.24.0 to 0.29.0", "cannot run"}},
		"both NCCL variables": {mine("env: {NCCL_P2P_LEVEL: NVL, NCCL_P2P_DISABLE: 1}"),
			own, []string{"mine.yaml:2: ", "contradict"}},
		"too few cards": {mine("args: {tp: 4}"), own, []string{"mine.yaml:2: the parallel sizes need 4 cards"}},
		"unknown file": {mine("args: {tokenizer: 'file:chat-templte'}"),
			own, []string{"mine.yaml:2: ", `"chat-template"?`}},
		"draft model": {mine("args: {speculative-config.model: ./draft}"),
			own, []string{"mine.yaml:2: ", "not absolute"}},
		"Compose value": {mine("compose:\n  cap_add: 5\n  user: me"),
			own, []string{"mine.yaml:3: ", "compose.cap_add"}},
		"Compose key": {mine("compose:\n  platform: linux/arm64\n  user: me"),
			own, []string{"mine.yaml:3: ", "Compose key platform"}},
		"another file": {mine("compose:\n  env_file: /etc/hostname"),
			own, []string{"mine.yaml:3: ", "Compose key env_file"}},
		"Compose's extends": {mine("compose:\n  extends: {file: /a.yaml, service: b}"),
			own, []string{"mine.yaml:3: ", "extends"}},
		"restart policy": {mine("compose: {restart: often}"), own, []string{"mine.yaml:2: ", "often"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := plan(t, test.machine.planner(t), test.request)
			for _, want := range test.want {
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v, want %q", err, want)
				}
			}
		})
	}
}

func TestARefusalThatRestsOnAnEstimateCanBeWaived(t *testing.T) {
	p, request := machine{rig: smallCard()}.planner(t), launch.Request{Variant: "single-card"}
	if _, err := plan(t, p, request); !strings.Contains(remedy.Of(err), "--allow min-memory") {
		t.Errorf("got %v with the remedy %q", err, remedy.Of(err))
	}
	request.Allow = []string{"min-memory", "fit"}
	l := testkit.Must(plan(t, p, request))(t)
	wantWarning(t, l, "allowed by --allow min-memory")
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "",
		"bind: '::1'":                           "",
		"bind: 0.0.0.0":                         "lets anyone who can reach this machine",
		"bind: 0.0.0.0\nenv: {VLLM_API_KEY: k}": "leaves some of its routes open",
		"status: deprecated":                    "mine is deprecated",
		"args: {tp: 1, max-model-len: 8192}":    "only 1 of the 2 cards",
		"compose: {command: [serve]}":           "mine.yaml:2: this replaces club's command",
	} {
		l, _ := mine(text).launch(t, "mine", variant.Overrides{})
		wantWarning(t, l, want)
	}
}
