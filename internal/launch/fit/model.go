package fit

import (
	"cmp"
	"fmt"

	"club/internal/topology"
	"club/internal/weights"
)

// Sizes are reckoned as floats, so that no config.json can overflow them.
const (
	mib = float64(topology.MiB)
	gib = float64(topology.GiB)
	// half is the size of a float16 or bfloat16, in which vLLM computes, and single that of a float32.
	half, single = 2, 4
)

// Model is what decides a model's use of memory.
type Model struct {
	// Source says where the facts are from.
	Source string
	// unreadable says why no more than the size of its weights is known.
	unreadable string
	// unfamiliar names its architecture, if club can only take that for an ordinary one.
	unfamiliar string
	// encoder means that it reads a text in one pass, and keeps nothing of it.
	encoder bool

	family    string // its model_type
	context   int
	layers    float64
	mtpLayers float64
	hidden    float64
	mlp       float64 // the width that one token passes through, over all its experts
	queries   float64 // the width of all attention heads
	vocab     float64
	heads     int
	experts   experts

	attention []attention // full attention, if there is any, comes first
	recurrent recurrent
	vision    vision
	stack     stack // a GGUF file has this in place of those three

	weights    float64
	embeddings float64 // the part of weights that is never quantized
	quantized  bool
	fp8KV      bool // the checkpoint asks for it
	plainMTP   bool // its MTP layers are in 16 bits, though the rest is quantized
}

// Of makes a model of a description, which is from that source. If its shape cannot be read,
// a prediction says why.
func Of(d weights.Description, source string) Model {
	var m Model
	var err error
	if d.GGUF != nil {
		m, err = header{*d.GGUF}.model(float64(d.Bytes))
	} else {
		m, err = Read(d.Config, d.Bytes)
	}
	if err != nil {
		m = Model{unreadable: err.Error(), layers: 1, weights: m.weights, quantized: m.quantized}
	}
	m.Source = source
	return m
}

// Context is the longest that it was made for, or 0.
func (m Model) Context() int { return m.context }

func errUnknownArchitecture(name string) error {
	return fmt.Errorf("club does not know how the architecture %.60q uses memory", name)
}

// attention is a set of like layers that keep keys and values.
type attention struct {
	layers, kvHeads, headSize float64
	window                    float64 // 0 is the whole context
	latent                    bool    // MLA: one vector stands for all keys and values
}

// recurrent is the layers that keep a state of fixed size: GDN or Mamba-2.
type recurrent struct {
	layers                 float64
	state, stateBytes      float64 // elements in a layer, and the size of one
	convWidth, convHistory float64
	mamba2                 bool
}

// experts are those of one layer. A dense model has none.
type experts struct{ count, active, mlp float64 }

// vision is an image encoder.
type vision struct{ layers, hidden, mlp, patches, weights float64 }

// layerWeights is the size of all decoder layers but those of MTP.
func (m Model) layerWeights() float64 {
	return max(0, m.weights-m.embeddings-m.vision.weights-m.mtpWeights())
}

func (m Model) mtpWeights() float64 {
	average := max(0, m.weights-m.embeddings-m.vision.weights) / (m.layers + m.mtpLayers)
	if !m.plainMTP {
		return m.mtpLayers * average
	}
	plain := half * m.hidden * (3*cmp.Or(m.experts.count*m.experts.mlp, m.mlp) + 3*m.queries + 2*m.hidden)
	return m.mtpLayers * min(plain, 4*average) // no quantization is coarser than four bits
}
