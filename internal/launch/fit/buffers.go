package fit

import (
	"math"
	"slices"
)

// cudaContext is what a process holds of a card outside llama.cpp's buffers. docs/fit.md says on which boots.
const cudaContext = 350 * mib

// buffers is what llama.cpp allocates on one card, all of it at its start.
type buffers struct{ card, weights, cache, overhead float64 }

func (b buffers) free() float64 { return b.card - b.weights - b.cache - b.overhead }

// fullest returns the buffers of the card with the least left. It follows load_tensors in llama-model.cpp.
func (r runner) fullest() buffers {
	all := make([]buffers, len(r.cards))
	for i, card := range r.cards {
		all[i] = buffers{card: card, overhead: cudaContext + r.compute(r.keyType, r.valueType)}
	}
	layers := r.stack.layers
	first := max(0, len(layers)-r.onCards)
	for i, l := range layers[first:] {
		b := &all[r.cardAt(float64(i)/float64(len(layers)-first))]
		if l.mtp && r.depth == 0 {
			continue
		}
		b.weights += l.weights
		if first+i < r.expertsOnHost {
			b.weights -= l.experts
		}
		b.cache += r.cache(l)
		if l.mtp {
			b.overhead += r.compute("f16", "f16") // the drafter has a context of its own
		}
	}
	return slices.MinFunc(all, func(a, b buffers) int { return int(a.free() - b.free()) })
}

// cardAt returns the card of the layer that is so far, from 0 to 1, through those on the cards.
func (r runner) cardAt(position float64) int {
	var total, reached float64
	for _, share := range r.shares {
		total += share
	}
	for card, share := range r.shares {
		reached += share
		if reached > position*total {
			return card
		}
	}
	return 0
}

// padded rounds up to a cache's least step.
func padded(tokens float64) float64 { return 256 * math.Ceil(tokens/256) }

// caches returns how many caches the slots have, and the tokens in each.
func (r runner) caches() (count, tokens float64) {
	if r.unified {
		return 1, padded(float64(r.tokens))
	}
	return float64(r.slots), padded(math.Floor(padded(float64(r.tokens)) / float64(r.slots)))
}

// cache is the bytes that a layer keeps for all slots.
func (r runner) cache(l layer) float64 {
	if r.encoder {
		return 0
	}
	count, tokens := r.caches()
	if l.sliding && !r.args.Flag("swa-full", false) {
		tokens = min(tokens, padded(r.stack.window*float64(r.slots)/count+r.microBatch))
	}
	bits := l.keys*cacheBits[r.keyType] + l.values*cacheBits[r.valueType]
	if l.mtp {
		bits = (l.keys + l.values) * cacheBits["f16"]
	}
	bytes := count * tokens * bits / 8
	if l.recurrent {
		bytes += r.stack.state * float64(r.slots) * (1 + r.depth) // a copy to go back to for each draft token
	}
	return bytes
}

// compute is the working memory of one micro-batch over a full cache.
func (r runner) compute(keyType, valueType string) float64 {
	count, tokens := r.caches()
	if r.encoder {
		tokens = r.microBatch
	}
	perToken := single*(3*r.mlp+4*r.hidden) + half*tokens // activations, and the mask
	if isOff(r.args.Text("flash-attn")) {
		perToken += single * tokens * float64(r.heads)
	}
	// Attention works on a 16-bit copy of one layer's quantized keys and values.
	var unpacked float64
	if min(cacheBits[keyType], cacheBits[valueType]) < cacheBits["f16"] {
		for _, l := range r.stack.layers {
			if !l.sliding {
				unpacked = max(unpacked, half*count*tokens*(l.keys+l.values))
			}
		}
	}
	if scoresAll := slices.ContainsFunc(poolingFlags, r.uses); scoresAll && !r.encoder {
		perToken = max(perToken, single*(r.vocab+r.hidden))
	}
	return r.microBatch*perToken + unpacked
}

var poolingFlags = []string{"embedding", "embeddings", "rerank", "reranking"}

func (r runner) uses(flag string) bool { return uses(r.args, flag) }
