package vllm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"club/internal/remedy"
	"club/internal/weights"
)

// config is the part of a config.json that bears on how to start the model.
type config struct {
	shape
	Text *shape `json:"text_config"`
	LLM  *shape `json:"llm_config"`

	Architectures  []string
	EncoderDecoder bool                   `json:"is_encoder_decoder"`
	Code           map[string]any         `json:"auto_map"`
	Labels         map[string]any         `json:"id2label"`
	LabelCount     int                    `json:"num_labels"`
	LabelTokens    []string               `json:"classifier_from_token"`
	MLX            struct{ Bits float64 } `json:"quantization"`
}

// shape describes the language model. One that also sees or hears keeps it a level down.
type shape struct {
	Type         string        `json:"model_type"`
	Quantization *quantization `json:"quantization_config"`
	Hidden       int           `json:"hidden_size"`
	Heads        int           `json:"num_attention_heads"`
	HeadSize     int           `json:"head_dim"`

	Positions      float64 `json:"max_position_embeddings"`
	GPTPositions   float64 `json:"n_positions"`
	MaxSeqLen      float64 `json:"max_seq_len"`
	SeqLength      float64 `json:"seq_length"`
	SequenceLength float64 `json:"max_sequence_length"`
	MaxSeqLength   float64 `json:"max_seq_length"`
	SeqLen         float64 `json:"seq_len"`
	ModelMaxLength float64 `json:"model_max_length"`
	Rope           rope    `json:"rope_parameters"`
	OldRope        rope    `json:"rope_scaling"`
}

type rope struct {
	Type     string `json:"rope_type"`
	OldType  string `json:"type"`
	Factor   float64
	Original float64 `json:"original_max_position_embeddings"`
}

type quantization struct {
	Method    string `json:"quant_method"`
	Algorithm string `json:"quant_algo"`
}

// read lays a JSON object over the config. It passes over a value of an unexpected type.
func (c *config) read(object []byte) error {
	err := json.Unmarshal(weights.StrictJSON(object), c)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
		return remedy.Attach(fmt.Errorf("config.json cannot be read: %w", err), "copy or download that file again")
	}
	return nil
}

func (c *config) text() *shape { return cmp.Or(c.Text, c.LLM, &c.shape) }

// architecture is vLLM's name for the kind of model, or "".
func (c *config) architecture() string { return cmp.Or(c.Architectures...) }

const (
	gemma3Context = 131072 // the default of its config class, which Google's files leave out
	maxContext    = 1 << 24
)

// longestContext follows _get_and_verify_max_len in config/model.py. It is 0 if the config does not say.
func (c *config) longestContext() int {
	s := c.text()
	if strings.HasPrefix(cmp.Or(s.Type, c.Type), "gemma3") && s.Positions == 0 {
		return gemma3Context
	}
	limits := []float64{
		s.Positions, s.GPTPositions, s.MaxSeqLen, s.SeqLength, s.SequenceLength, s.MaxSeqLength, s.SeqLen,
	}
	slices.Sort(limits)
	context := cmp.Or(s.ModelMaxLength, cmp.Or(limits...))

	r := cmp.Or(s.OldRope, s.Rope)
	switch kind := cmp.Or(r.Type, r.OldType); {
	case strings.Contains(s.Type, "gemma3"), kind == "su", kind == "longrope", kind == "llama3": // scaled already
	case kind == "yarn":
		context = cmp.Or(r.Original, context) * cmp.Or(r.Factor, 1)
	default:
		context *= cmp.Or(r.Factor, 1)
	}
	if context < 1 || context > maxContext {
		return 0
	}
	return int(context)
}

// quantization returns the name under which vLLM loads the weights, or "" for plain ones.
func (c *config) quantization() string {
	q := cmp.Or(c.Quantization, c.text().Quantization, &quantization{})
	method := strings.ToLower(q.Method)
	switch {
	case method == "" && c.MLX.Bits > 0:
		return "MLX"
	case strings.HasPrefix(method, "modelopt"), method == "" && q.Algorithm != "":
		return cmp.Or(modelOptMethods[q.Algorithm], "modelopt")
	}
	return cmp.Or(otherSpellings[method], method)
}

var (
	modelOptMethods = map[string]string{
		"NVFP4": "modelopt_fp4", "W4A16_NVFP4": "modelopt_fp4", "NVFP4_AWQ": "modelopt_fp4",
		"MXFP8": "modelopt_mxfp8", "MIXED_PRECISION": "modelopt_mixed",
	}
	otherSpellings = map[string]string{"auto-round": "inc", "compressed_tensors": "compressed-tensors"}
)
