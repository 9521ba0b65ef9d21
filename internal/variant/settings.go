package variant

import (
	"strings"

	"club/internal/variant/settings"
)

// A setting is a name from the environment or .env that changes a variant.
type setting struct {
	name     string
	key      string // dotted
	vllmOnly bool
}

const draftDepthSetting = "SPEC_N"

// variantSettings have the names that club-3090's scripts use.
var variantSettings = []setting{
	{"PORT", "port", false},
	{"BIND_HOST", "bind", false},
	{"NVLINK_MODE", "gpus.link-mode", false},
	{"NVIDIA_VISIBLE_DEVICES", "gpus.cards", false},
	{"VLLM_IMAGE", "image", true},
	{"MAX_MODEL_LEN", "args.max-model-len", true},
	{"MAX_NUM_SEQS", "args.max-num-seqs", true},
	{"MAX_NUM_BATCHED_TOKENS", "args.max-num-batched-tokens", true},
	{"GPU_MEMORY_UTILIZATION", "args.gpu-memory-utilization", true},
	{"KV_CACHE_DTYPE", "args.kv-cache-dtype", true},
	{draftDepthSetting, "args.speculative-config.num_speculative_tokens", true},
	{"NCCL_P2P_LEVEL", "env.NCCL_P2P_LEVEL", true},
	{"NCCL_P2P_DISABLE", "env.NCCL_P2P_DISABLE", true},
	{"PYTORCH_CUDA_ALLOC_CONF", "env.PYTORCH_CUDA_ALLOC_CONF", true},
}

// settingLayers returns the settings that concern a variant, as layers.
func settingLayers(tree *node, s settings.Settings) ([]*node, error) {
	var layers []*node
	isVLLM := tree.get("engine").text() == VLLM
	for _, setting := range variantSettings {
		value, found := s.Lookup(setting.name)
		if !found || setting.vllmOnly && !isVLLM {
			continue
		}
		layer, err := setting.layer(tree, &node{value: value.Text, origin: value.Origin(), outside: true})
		if err != nil {
			return nil, err
		}
		layers = append(layers, layer)
	}
	if key, found := s.Lookup(APIKey); found {
		layers = append(layers, (&node{value: key.Text, origin: key.Origin(), outside: true}).under("env", APIKey))
	}
	return layers, nil
}

func (s setting) layer(tree, n *node) (*node, error) {
	if number, ok := asNumber(n.text()); ok {
		n = n.with(number)
	}
	if s.name == draftDepthSetting {
		depth, err := whole(0, 64)("the number of drafts", n)
		switch {
		case err != nil:
			return nil, err
		case tree.get("args", "speculative-config") == nil:
			return n.with(mapping{}), nil
		case depth.text() == "0":
			return n.with(nil).under("args", "speculative-config"), nil
		}
		n = depth
	}
	return tidyLayer(n.under(strings.Split(s.key, ".")...), "")
}

// SettingNames lists the settings that change a variant.
func SettingNames() []string {
	names := []string{APIKey}
	for _, setting := range variantSettings {
		names = append(names, setting.name)
	}
	return names
}
