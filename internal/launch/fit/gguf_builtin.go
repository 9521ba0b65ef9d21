package fit

import "club/internal/weights"

// builtInGGUF holds the part of each built-in's header that bears on memory, by repository and file.
var builtInGGUF = map[string]weights.Description{
	"unsloth/Qwen3.6-27B-MTP-GGUF/Qwen3.6-27B-Q4_K_M.gguf": {Bytes: 17_106_773_120, GGUF: &weights.GGUF{
		Metadata: map[string]any{
			"general.architecture": "qwen35", "tokenizer.ggml.tokens": 248320.0, "qwen35.context_length": 262144.0,
			"qwen35.block_count": 65.0, "qwen35.nextn_predict_layers": 1.0, "qwen35.full_attention_interval": 4.0,
			"qwen35.embedding_length": 5120.0, "qwen35.feed_forward_length": 17408.0,
			"qwen35.attention.head_count": 24.0, "qwen35.attention.head_count_kv": 4.0,
			"qwen35.attention.key_length": 256.0, "qwen35.attention.value_length": 256.0,
			"qwen35.ssm.inner_size": 6144.0, "qwen35.ssm.state_size": 128.0,
			"qwen35.ssm.group_count": 16.0, "qwen35.ssm.conv_kernel": 4.0,
		},
		Tensors: map[string]int64{"token_embd.weight": 715_161_600, "output.weight": 1_042_944_000},
	}},
}

// Recorded returns what club knows of a built-in's model without its files.
func Recorded(source weights.Source) (Model, bool) {
	if source.File == "" {
		return BuiltIn(source.Repo)
	}
	d, found := builtInGGUF[source.Repo+"/"+source.File]
	if !found {
		return Model{}, false
	}
	return Of(d, "club's record of "+source.Repo), true
}
