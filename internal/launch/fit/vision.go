package fit

import "cmp"

// largestQwenImage is what Qwen's processors allow, in tokens. vLLM profiles
// with an image of that size.
const largestQwenImage = 16384

type visionConfig struct {
	Depth  float64 `json:"depth"`
	Layers float64 `json:"num_hidden_layers"`
	Embed  float64 `json:"embed_dim"`
	Hidden float64 `json:"hidden_size"`
	MLP    float64 `json:"intermediate_size"`
	Merge  float64 `json:"spatial_merge_size"`
}

func (c visionConfig) sizes() []float64 {
	return []float64{c.Depth, c.Layers, c.Embed, c.Hidden, c.MLP, c.Merge}
}

// tower sizes the encoder, which checkpoints leave in 16 bits.
func (c visionConfig) tower(textHidden float64) vision {
	v := vision{layers: cmp.Or(c.Depth, c.Layers), hidden: cmp.Or(c.Embed, c.Hidden)}
	v.mlp = cmp.Or(c.MLP, 4*v.hidden)
	v.patches = largestQwenImage * c.Merge * c.Merge
	merged := v.hidden * max(1, c.Merge*c.Merge)
	v.weights = half * (v.layers*v.hidden*(4*v.hidden+2*v.mlp) + merged*(merged+textHidden))
	return v
}
