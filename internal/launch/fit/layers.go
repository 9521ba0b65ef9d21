package fit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// The kinds of layer, by what each keeps of a sequence.
const (
	fullLayer      = "full_attention"
	slidingLayer   = "sliding_attention"
	recurrentLayer = "linear_attention"
	statelessLayer = "mlp"
)

var layerAliases = map[string]string{
	"attention": fullLayer, "*": fullLayer,
	"mamba": recurrentLayer, "M": recurrentLayer,
	"-": statelessLayer, "E": statelessLayer,
}

// recurrentConfig has the keys of GDN, then Mamba-2's in their two spellings.
type recurrentConfig struct {
	KeyHeads   float64 `json:"linear_num_key_heads"`
	KeySize    float64 `json:"linear_key_head_dim"`
	ValueHeads float64 `json:"linear_num_value_heads"`
	ValueSize  float64 `json:"linear_value_head_dim"`
	Kernel     float64 `json:"linear_conv_kernel_dim"`
	StateType  string  `json:"mamba_ssm_dtype"`

	NemotronHeads  float64 `json:"mamba_num_heads"`
	NemotronSize   float64 `json:"mamba_head_dim"`
	NemotronState  float64 `json:"ssm_state_size"`
	NemotronGroups float64 `json:"n_groups"`
	NemotronType   string  `json:"mamba_ssm_cache_dtype"`
	GraniteHeads   float64 `json:"mamba_n_heads"`
	GraniteSize    float64 `json:"mamba_d_head"`
	GraniteState   float64 `json:"mamba_d_state"`
	GraniteGroups  float64 `json:"mamba_n_groups"`
}

func (c recurrentConfig) stateSizes() []float64 {
	return []float64{
		c.KeyHeads, c.KeySize, c.ValueHeads, c.ValueSize, c.Kernel,
		c.NemotronHeads, c.NemotronSize, c.NemotronState, c.NemotronGroups,
		c.GraniteHeads, c.GraniteSize, c.GraniteState, c.GraniteGroups,
	}
}

func (c recurrentConfig) shape(layers float64) recurrent {
	r := recurrent{layers: layers, stateBytes: half, convHistory: cmp.Or(c.Kernel, 4) - 1}
	if cmp.Or(c.StateType, c.NemotronType) == "float32" {
		r.stateBytes = 4
	}
	if values := c.ValueHeads * c.ValueSize; values > 0 {
		r.state, r.convWidth = values*c.KeySize, values+2*c.KeyHeads*c.KeySize
		return r
	}
	width := cmp.Or(c.NemotronHeads*c.NemotronSize, c.GraniteHeads*c.GraniteSize)
	state := cmp.Or(c.NemotronState, c.GraniteState)
	r.state, r.convWidth, r.mamba2 = width*state, width+2*cmp.Or(c.NemotronGroups, c.GraniteGroups)*state, true
	return r
}

func (c config) layerKind(i int) string {
	pattern, _ := c.WindowPattern.(float64)
	switch {
	case i < len(c.LayerTypes):
		return c.LayerTypes[i]
	case i < len(c.LayerLetters):
		return c.LayerLetters[i : i+1]
	case c.FullEvery > 0 && (i+1)%c.FullEvery != 0:
		return recurrentLayer
	case c.Window == 0, c.UseWindow != nil && !*c.UseWindow, int(pattern) > 0 && (i+1)%int(pattern) == 0:
		return fullLayer
	}
	return slidingLayer
}

// caches sorts the layers by what they keep. The last ones may borrow the
// cache of earlier ones, and keep nothing.
func (c config) caches() (all []attention, state recurrent, err error) {
	layers := map[string]float64{}
	for i := range int(c.Layers - c.SharedLayers) {
		kind := c.layerKind(i)
		kind = cmp.Or(layerAliases[kind], kind)
		if !slices.Contains([]string{fullLayer, slidingLayer, recurrentLayer, statelessLayer}, kind) {
			return nil, state, fmt.Errorf("club does not know how layers of the type %.60q use memory", kind)
		}
		layers[kind]++
	}

	heads := float64(c.Heads)
	kvHeads, headSize := cmp.Or(c.KVHeads, heads), cmp.Or(c.HeadSize, c.Hidden/heads)
	sliding := attention{layers: layers[slidingLayer], kvHeads: kvHeads, headSize: headSize, window: c.Window}
	full := attention{layers: layers[fullLayer], kvHeads: kvHeads, headSize: cmp.Or(c.GlobalSize, headSize)}
	if c.KeyIsValue {
		full.kvHeads = cmp.Or(c.GlobalKVHeads, full.kvHeads)
	}
	if c.Latent > 0 {
		full.kvHeads, full.headSize, full.latent = 1, c.Latent+c.LatentRope, true
	}
	all = slices.DeleteFunc([]attention{full, sliding}, func(a attention) bool { return a.layers == 0 })
	if layers[recurrentLayer] > 0 {
		state = c.shape(layers[recurrentLayer])
	}
	switch {
	case len(all) == 0:
		err = errors.New("the model has no attention layers, and so no KV pool")
	case state.layers > 0 && state.state == 0:
		err = errors.New("config.json does not give the size of the recurrent layers' state")
	}
	return all, state, err
}
