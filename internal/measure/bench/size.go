package bench

import (
	"context"
	"errors"

	"club/internal/measure"
)

// scale turns tokens into words of filler, for the server's tokenizer.
type scale struct {
	// overhead is the tokens of the chat template, the nonce and the task.
	overhead      int
	tokensPerWord float64
}

// size fits a shape to the options and to the served context.
func (b *benchmark) size(ctx context.Context, s shape) (shape, error) {
	if b.MaxTokens > 0 && s.kind != prefill {
		s.maxTokens = b.MaxTokens
	}
	if limit := b.server.Context; limit > 0 {
		if s.maxTokens > limit/2 {
			s.maxTokens = max(1, limit/2)
			b.note("%s: replies are cut to %d tokens, to fit the context of %d", s.name, s.maxTokens, limit)
		}
		// A prompt's tokens are known only nearly.
		if room := (limit - s.maxTokens) * 95 / 100; s.promptTokens > room {
			s.promptTokens = room
			b.note("%s: prompts are cut to %d tokens, to fit the context of %d", s.name, room, limit)
		}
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
	s.words = max(0, int(float64(s.promptTokens-b.scale.overhead)/b.scale.tokensPerWord))
	return s, nil
}

// calibrate has the server count a prompt without filler and one with some.
func (b *benchmark) calibrate(ctx context.Context, s shape) (scale, error) {
	b.report.Step("Counting a prompt's tokens")
	sample := min(400, s.promptTokens/3)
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
		err := errors.New("the server does not say how many tokens a prompt has")
		return scale{}, measure.FailureError{Cause: measure.NoUsage, Err: err}
	}
	return scale{tokens[0], float64(tokens[1]-tokens[0]) / float64(sample)}, nil
}
