package variant_test

import (
	"testing"

	"club/internal/testkit"
	"club/internal/variant"
)

func TestTheHighestLayerWinsAndIsNamed(t *testing.T) {
	u := mine("extends: dual-nvlink\n")
	const own, override = "variants/mine.yaml", "override.yaml"
	steps := []struct {
		add  func()
		want variant.Value
	}{
		{func() { u.files["variants/p.yaml"], u.files[own] = "extends: dual\nport: 1", "extends: p" },
			variant.Value{Text: "1", Origin: "variants/p.yaml:2"}},
		{func() { u.files[own] += "\n\nport: 2" }, variant.Value{Text: "2", Origin: "variants/mine.yaml:3"}},
		{func() { u.files[override] = "port: 3" }, variant.Value{Text: "3", Origin: "override.yaml:1", Outside: true}},
		{func() { u.files[override] = "variants:\n  mine: {port: 4}\nport: 3" },
			variant.Value{Text: "4", Origin: "override.yaml:2", Outside: true}},
		{func() { u.files[".env"] = "# mine\nPORT=5" },
			variant.Value{Text: "5", Origin: "PORT (.env:2)", Outside: true}},
		{func() { u.flags.Shell = map[string]string{"PORT": "6"} },
			variant.Value{Text: "6", Origin: "PORT (environment)", Outside: true}},
		{func() { u.shell = []string{"PORT=7"} },
			variant.Value{Text: "7", Origin: "PORT (environment)", Outside: true}},
		{func() { u.flags.Port = "8" }, variant.Value{Text: "8", Origin: "--port", Outside: true}},
	}
	for _, step := range steps {
		step.add()
		step.want.Key = "port"
		testkit.Equal(t, step.want, valueAt(u.resolve(t, "mine"), "port"))
	}
}

func TestInheritedVisibleDevicesChooseNothingAndAreNotEchoed(t *testing.T) {
	const name = "NVIDIA_VISIBLE_DEVICES"
	for _, inherited := range []string{"all", "none", "void", "/var/run/nvidia-container-devices"} {
		u := user{shell: []string{name + "=" + inherited}, files: map[string]string{".env": name + "=1"}}
		u.flags.Shell = map[string]string{name: inherited} // as an earlier release stored it
		_, s, _ := u.open(t)
		testkit.Equal(t, []string{"1"}, u.resolve(t, "single-card").GPUs.Cards)
		testkit.Equal(t, nil, u.flags.Storable(s).Shell)
		testkit.Equal(t, nil, u.flags.Settings())

		u.flags.GPUs = "all"
		testkit.Equal(t, 0, len(u.resolve(t, "single-card").GPUs.Cards))
	}
}

func TestANamedOverrideTouchesOnlyItsVariant(t *testing.T) {
	u := user{files: map[string]string{"override.yaml": "variants: {minimal: {port: 9000}}"}}
	testkit.Equal(t, 9000, u.resolve(t, "single-card").Port)
	testkit.Equal(t, 8020, u.resolve(t, "tools-text").Port)
}

func TestVLLMsSettingsTouchOnlyVLLM(t *testing.T) {
	everyEngine := []string{"PORT=9000", "BIND_HOST=localhost", "NVLINK_MODE=force_off", "NVIDIA_VISIBLE_DEVICES=1,0"}
	all := user{shell: append([]string{
		"VLLM_IMAGE=my/vllm:1", "MAX_MODEL_LEN=32K", "MAX_NUM_SEQS=4",
		"MAX_NUM_BATCHED_TOKENS=1024", "GPU_MEMORY_UTILIZATION=.8",
		"KV_CACHE_DTYPE=auto", "SPEC_N=1", "NCCL_P2P_LEVEL=SYS", "NCCL_P2P_DISABLE=0", "PYTORCH_CUDA_ALLOC_CONF=a:b",
	}, everyEngine...)}
	shared := map[string]string{
		"port": "9000", "bind": "127.0.0.1", "gpus.link-mode": "pcie", "gpus.cards": `["1","0"]`,
	}

	dual := all.resolve(t, "dual")
	wantValues(t, dual, shared)
	wantValues(t, dual, map[string]string{
		"image": "my/vllm:1", "args.max-model-len": "32K", "args.max-num-seqs": "4",
		"args.max-num-batched-tokens": "1024",
		"args.gpu-memory-utilization": "0.8", "args.kv-cache-dtype": "auto",
		"args.speculative-config.num_speculative_tokens": "1",
		"env.NCCL_P2P_LEVEL":                             "SYS",
		"env.NCCL_P2P_DISABLE":                           "0", "env.PYTORCH_CUDA_ALLOC_CONF": "a:b",
	})
	llama := all.resolve(t, "llamacpp-single")
	wantValues(t, llama, shared)
	testkit.Equal(t, user{shell: everyEngine}.resolve(t, "llamacpp-single"), llama)
}

func TestSpecNOnlyTunesOrTurnsOffADrafter(t *testing.T) {
	tests := []struct{ variant, depth, want string }{
		{"dual", "5", `{"method":"mtp","num_speculative_tokens":5}`},
		{"dual", "02", `{"method":"mtp","num_speculative_tokens":2}`},
		{"dual", "", `{"method":"mtp","num_speculative_tokens":3}`},
		{"dual", "0", ""},
		{"dual-turbo", "3", ""},
	}
	for _, test := range tests {
		testkit.Equal(t, test.want,
			user{shell: []string{"SPEC_N=" + test.depth}}.resolve(t, test.variant).Args.Text("speculative-config"))
	}
}

func TestARemovalFromOutsideIsListedUnlessUndone(t *testing.T) {
	u := user{
		shell: []string{"SPEC_N=0"}, flags: variant.Overrides{Set: []string{"dtype=null", "dtype=auto", "seed=null"}},
	}
	var outside []variant.Value
	for _, value := range u.resolve(t, "dual").Values {
		if value.Outside {
			outside = append(outside, value)
		}
	}
	testkit.Equal(t, []variant.Value{
		{Key: "args.dtype", Text: "auto", Origin: "--set", Outside: true},
		{Key: "args.speculative-config", Text: "null", Origin: "SPEC_N (environment)", Outside: true},
	}, outside)
}

func TestFlags(t *testing.T) {
	u := user{shell: []string{"FROM_SHELL=s"}, flags: variant.Overrides{
		Set:  []string{"enforce-eager", "--max_num_seqs=8", "enable-prefix-caching=True", "note=a=b"},
		Env:  []string{"A=b=c", "FROM_SHELL"},
		GPUs: "all", Link: "p2p", Bind: "[::1]",
	}}
	wantValues(t, u.resolve(t, "dual"), map[string]string{
		"args.enforce-eager": "true", "args.max-num-seqs": "8",
		"args.enable-prefix-caching": "true", "args.note": "a=b",
		"env.A": "b=c", "env.FROM_SHELL": "s", "gpus.cards": "[]", "gpus.link-mode": "p2p", "bind": "::1",
	})
}

func TestLaterOverridesAreLaidOverEarlierOnes(t *testing.T) {
	earlier := variant.Overrides{Set: []string{"a=1"}, Port: "1", Link: "p2p"}
	testkit.Equal(t, []string{"--link", "p2p", "--port", "2", "--set", "a=1", "--set", "a=2"},
		earlier.Then(variant.Overrides{Set: []string{"a=2"}, Port: "2"}).Flags())
}
