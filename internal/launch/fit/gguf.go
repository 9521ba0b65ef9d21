package fit

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"club/internal/weights"
)

// stack is a GGUF model, layer by layer, since llama.cpp places each one by itself.
type stack struct {
	// layers ends with the MTP layers, and then the output layer.
	layers []layer
	// window is that of the sliding layers, and state the bytes that a recurrent one keeps of a sequence.
	window, state float64
	// evened means that the header lists only some of the tensors, so all layers are taken to weigh the same.
	evened bool
}

type layer struct {
	weights, experts float64
	// keys and values are the elements that it keeps of a token.
	keys, values            float64
	sliding, recurrent, mtp bool
}

var (
	// fullEvery is how often a layer sees the whole context, where llama.cpp knows and the file does not say.
	fullEvery = map[string]float64{
		"gemma2": 2, "gemma3": 6, "gemma3n": 5, "gpt-oss": 2, "cohere2": 4, "olmo2": 4, "exaone4": 4, "phi3": 1,
	}
	ggufEncoder  = regexp.MustCompile(`bert|^gemma-embedding|^t5encoder`)
	ggufUnseen   = regexp.MustCompile(`\.(wkv|kda|attention\.indexer)\.`)
	layerTensor  = regexp.MustCompile(`^blk\.(\d+)\.`)
	expertTensor = regexp.MustCompile(`\.ffn_\w+_(ch)?exps`)
)

// header reads the keys of a GGUF file as llama.cpp's llama-hparams.cpp does.
type header struct{ weights.GGUF }

// at returns a layer's own value of a key, or the one for all layers.
func (h header) at(key string, layer int) float64 {
	if list, ok := h.Metadata[h.Architecture()+"."+key].([]float64); ok && layer < len(list) {
		return list[layer]
	}
	return h.Number(key)
}

func (h header) model(size float64) (Model, error) {
	vocab, _ := h.Metadata["tokenizer.ggml.tokens"].(float64)
	experts := h.Number("expert_used_count") * h.Number("expert_feed_forward_length")
	m := Model{
		context: int(h.Number("context_length")), layers: h.Number("block_count"), vocab: vocab,
		hidden: h.Number("embedding_length"), heads: int(h.at("attention.head_count", 0)),
		mlp:     max(h.at("feed_forward_length", 0), experts),
		encoder: ggufEncoder.MatchString(h.Architecture()), weights: size,
	}
	if err := h.check(); err != nil {
		return m, err
	}
	inner, state := h.Number("ssm.inner_size"), h.Number("ssm.state_size")
	history := max(0, h.Number("ssm.conv_kernel")-1) * (inner + 2*h.Number("ssm.group_count")*state)
	m.stack = stack{window: h.Number("attention.sliding_window"), state: single * (inner*state + history)}
	for i := range int(m.layers) {
		m.stack.layers = append(m.stack.layers, h.layer(i))
	}
	m.stack.layers = append(m.stack.layers, layer{})
	m.stack.weigh(h.Tensors, size)

	_, patterned := h.Metadata[h.Architecture()+".attention.sliding_window_pattern"]
	if m.stack.window > 0 && !patterned && fullEvery[h.Architecture()] == 0 && !m.encoder {
		m.unfamiliar = h.Architecture()
	}
	return m, nil
}

var ggufSizes = regexp.MustCompile(`(_length|_length_swa|_count|_count_kv|_size|_kernel|_window|_layers|_interval)$`)

func (h header) check() error {
	layers := h.Number("block_count")
	least := min(layers, h.Number("context_length"), h.Number("embedding_length"))
	if sound := least >= 1 && layers <= maxLayers; !sound { // NaN is not
		return errors.New("the GGUF header lacks one of block_count, context_length and embedding_length")
	}
	for key := range h.Metadata {
		own, found := strings.CutPrefix(key, h.Architecture()+".")
		if ggufUnseen.MatchString(key) {
			return errUnknownArchitecture(h.Architecture())
		}
		for i := range int(layers) {
			if found && ggufSizes.MatchString(own) && impossible(h.at(own, i)) {
				return errors.New("the GGUF header has sizes that no model has")
			}
		}
	}
	return nil
}

func (h header) layer(i int) layer {
	ordinary := h.Number("block_count") - h.Number("nextn_predict_layers")
	l := layer{mtp: float64(i) >= ordinary}
	l.sliding = !l.mtp && h.slides(i)

	heads := h.at("attention.head_count", i)
	kvHeads := heads
	if _, grouped := h.Metadata[h.Architecture()+".attention.head_count_kv"]; grouped {
		kvHeads = h.at("attention.head_count_kv", i)
	}
	if every := int(h.Number("full_attention_interval")); every > 0 && (i+1)%every != 0 && !l.mtp {
		kvHeads = 0
	}
	// Nemotron has layers that are only an MLP, and in Falcon-H1 each is of both kinds.
	onlyMLP := strings.HasPrefix(h.Architecture(), "nemotron_h") && h.at("feed_forward_length", i) > 0
	l.recurrent = kvHeads == 0 && !onlyMLP || h.Architecture() == "falcon-h1"

	// The last layers may borrow the cache of earlier ones.
	if borrows := !l.mtp && float64(i) >= ordinary-h.Number("attention.shared_kv_layers"); borrows {
		return l
	}
	width := func(key string) float64 {
		if narrower := h.Number(key + "_swa"); l.sliding && narrower > 0 {
			return kvHeads * narrower
		}
		return kvHeads * cmp.Or(h.Number(key), h.Number("embedding_length")/max(1, heads))
	}
	l.keys = width("attention.key_length")
	if latent := h.Number("attention.key_length_mla") > 0; !latent {
		l.values = width("attention.value_length")
	}
	return l
}

func (h header) slides(i int) bool {
	const key = "attention.sliding_window_pattern"
	if _, listed := h.Metadata[h.Architecture()+"."+key].([]float64); listed {
		return h.at(key, i) != 0
	}
	every := int(cmp.Or(h.Number(key), fullEvery[h.Architecture()]))
	return h.Number("attention.sliding_window") > 0 && every > 0 && (i+1)%every != 0
}

// largestHeader is more than any file has beside its tensors.
const largestHeader = 64 * mib

// weigh shares the tensors out among the layers. The input embeddings stay in host memory.
func (s *stack) weigh(tensors map[string]int64, size float64) {
	blocks, output := s.layers[:len(s.layers)-1], &s.layers[len(s.layers)-1]
	var listed, inBlocks float64
	for name, bytes := range tensors {
		listed += float64(bytes)
		l := output
		if match := layerTensor.FindStringSubmatch(name); match != nil {
			i, _ := strconv.Atoi(match[1])
			l = &blocks[min(i, len(blocks)-1)]
			inBlocks += float64(bytes)
		}
		if !strings.HasSuffix(name, "token_embd.weight") {
			l.weights += float64(bytes)
		}
		if expertTensor.MatchString(name) {
			l.experts += float64(bytes)
		}
	}
	s.evened = size-listed > largestHeader
	if s.evened {
		for i := range blocks {
			blocks[i].weights = (size - listed + inBlocks) / float64(len(blocks))
		}
	} else if _, own := tensors["output.weight"]; !own {
		output.weights += float64(tensors["token_embd.weight"]) // a tied model's output is a copy of them
	}
}
