package verify

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"club/internal/openai"
	"club/internal/variant"
)

const (
	// The long input is this share of the context, or of maxInputTokens if that is less.
	longInputShare = 0.9
	maxInputTokens = 8192
	sampleTokens   = 5 * tokensPerSentence
)

// poolingChecks take the place of checks 3 to 8. A chat model has none.
func (g *gate) poolingChecks() []check {
	single := func(name string, p part) check { return check{name: name, parts: []part{p}} }
	length := single(nameLength, g.length)
	switch g.Task {
	case variant.Embed:
		return []check{single(nameVectors, g.vectors), single(nameSimilarity, g.similarity), length}
	case variant.Rerank:
		return []check{single(nameScores, g.scores), single(nameRanking, g.ranking), length}
	}
	return nil
}

// poolingProof is the one of those checks that shows sound weights, and quotes their numbers.
func (g *gate) poolingProof() (name string, prove part) {
	switch g.Task {
	case variant.Embed:
		return nameSimilarity, g.similarity
	case variant.Rerank:
		return nameRanking, g.ranking
	}
	return "", nil
}

// pool returns finite numbers for each text: its vector, or its score as an answer to rankQuery.
func (g *gate) pool(ctx context.Context, texts ...string) (answer openai.Pooled, err error) {
	_, stop := g.watch(ctx, g.FirstToken)
	defer stop()
	if g.Task == variant.Rerank {
		answer, err = g.client.Rerank(ctx, g.model, rankQuery, texts)
	} else {
		answer, err = g.client.Embed(ctx, g.model, texts)
	}
	if err != nil {
		return answer, explain(ctx, err)
	}
	g.progress.note(0)
	if slices.ContainsFunc(slices.Concat(answer.Rows...), math.IsNaN) {
		return answer, errors.New("the answer holds numbers that are not finite")
	}
	return answer, nil
}

// length tries an input near the context, which llama.cpp refuses if it is over ubatch-size.
func (g *gate) length(ctx context.Context) (string, error) {
	// Some vocabularies take several tokens for an English word.
	sample, err := g.pool(ctx, Filler(sampleTokens, firstSeed))
	if err != nil {
		return "", err
	}
	if g.Context == 0 {
		return "", NotApplicableError("the server does not state its context")
	}
	tokens := min(g.RecallTokens, int(longInputShare*float64(min(g.Context, maxInputTokens))))
	size := tokens * sampleTokens / max(sampleTokens, sample.Usage.PromptTokens)
	long, err := g.pool(ctx, Filler(size, firstSeed))
	if err != nil {
		return "", fmt.Errorf("with about %d tokens, in a context of %d: %w", tokens, g.Context, err)
	}
	return fmt.Sprintf("took an input of %d tokens", max(size, long.Usage.PromptTokens)), nil
}
