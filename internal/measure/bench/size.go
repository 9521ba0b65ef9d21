package bench

import (
	"context"

	"club/internal/measure"
)

// scale turns tokens into words of filler, for the server's tokenizer.
type scale struct {
	// overhead is the tokens of the chat template, the nonce and the task.
	overhead      int
	tokensPerWord float64
}

func (s scale) words(tokens int) int { return max(0, int(float64(tokens)/s.tokensPerWord)) }

// size fits a shape to the options and to the served context.
func (b *benchmark) size(ctx context.Context, s shape) (shape, error) {
	if b.PromptTokens > 0 && s.kind != chat {
		s.promptTokens = b.PromptTokens
	}
	if b.MaxTokens > 0 && s.kind != prefill {
		s.maxTokens = b.MaxTokens
	}
	if b.server.Context > 0 {
		s = b.shrink(s, b.server.Context)
	}
	if s.kind == chat {
		return s, nil
	}
	if b.scale == (scale{}) {
		measured, err := b.calibrate(ctx, s)
		if err != nil {
			return s, err
		}
		b.scale = measured
	}
	s.promptTokens = max(s.promptTokens, b.scale.overhead)
	s.words = b.scale.words(s.promptTokens - b.scale.overhead)
	if s.kind == session {
		s.resultWords = b.scale.words(resultAfter(s.promptTokens) - resultOverhead)
	}
	return s, nil
}

// shrink leaves a stream's replies at most half the context, and its prompts the rest.
func (b *benchmark) shrink(s shape, limit int) shape {
	if longest := limit / 2 / s.turns(); s.maxTokens > longest {
		s.maxTokens = max(1, longest)
		b.note("%s: replies are cut to %d tokens, to fit the context of %d", s.name, s.maxTokens, limit)
	}
	// A prompt's tokens are known only nearly.
	room := (limit - s.turns()*s.maxTokens) * 95 / 100
	if s.kind == session {
		room = openingWithin(room)
	}
	if s.promptTokens > room {
		s.promptTokens = room
		b.note("%s: prompts are cut to %d tokens, to fit the context of %d", s.name, room, limit)
	}
	return s
}

// calibrate has the server count a prompt without filler and one with some.
func (b *benchmark) calibrate(ctx context.Context, s shape) (scale, error) {
	b.report.Step("Counting a prompt's tokens")
	sample := min(400, max(len(sentenceParts), s.promptTokens/3))
	var tokens [2]int
	for i, words := range []int{0, sample} {
		s.words, s.maxTokens = words, 1
		timing, err := b.server.Time(ctx, s.request())
		if err != nil {
			return scale{}, err
		}
		tokens[i] = timing.Usage.PromptTokens
	}
	// No tokenizer packs ten words into a token.
	if tokens[1]-tokens[0] <= sample/10 {
		return scale{}, measure.NoUsage.Errorf("the server does not say how many tokens a prompt has")
	}
	return scale{tokens[0], float64(tokens[1]-tokens[0]) / float64(sample)}, nil
}
