package fit

import "cmp"

// architectures holds each model_type whose caches config.json describes in
// full, with a function for the defaults that its files leave out. Any other
// may keep state that club knows nothing of, so its estimate refuses no launch.
var architectures = map[string]func(*config){
	"llama": nil, "mistral": nil, "ministral": nil, "ministral3": nil, "mixtral": nil,
	"qwen2": nil, "qwen2_moe": nil, "qwen2_vl": nil, "qwen2_5_vl": nil,
	"qwen3": nil, "qwen3_moe": nil, "qwen3_vl": nil, "qwen3_vl_moe": nil,
	"qwen3_next": everyFourthAttends, "qwen3_5": everyFourthAttends, "qwen3_5_moe": everyFourthAttends,
	"gemma": gemma, "gemma2": gemma2, "gemma3": gemma3, "gemma4": gemma,
	"deepseek_v2": nil, "deepseek_v3": nil, "kimi_k2": nil,
	"glm4": nil, "glm4_moe": nil, "glm4_moe_lite": nil,
	"granite": nil, "granitemoe": nil, "granitemoehybrid": nil, "nemotron_h": nil,
	"cohere": nil, "cohere2": nil, "gpt_oss": nil, "internlm2": nil, "internlm3": nil, "minimax_m2": nil,
	"olmo2": nil, "olmo3": nil, "phi3": nil, "phimoe": nil, "seed_oss": nil, "smollm3": nil, "starcoder2": nil,
}

func everyFourthAttends(c *config) { c.FullEvery = cmp.Or(c.FullEvery, 4) }

func gemma(c *config) { c.Tied, c.HeadSize = true, cmp.Or(c.HeadSize, 256) }

func gemma2(c *config) {
	gemma(c)
	c.WindowPattern = 2.0
}

func gemma3(c *config) {
	gemma(c)
	c.Heads, c.KVHeads = cmp.Or(c.Heads, 8), cmp.Or(c.KVHeads, 4)
	c.Vocab, c.Context = cmp.Or(c.Vocab, 262208), cmp.Or(c.Context, 131072)
	if c.WindowPattern == nil {
		c.WindowPattern = 6.0
	}
}
