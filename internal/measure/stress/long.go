package stress

import (
	"context"
	"fmt"
	"strings"

	"club/internal/measure"
	"club/internal/openai"
	"club/internal/verify"
)

const (
	codingPuzzle = `A warehouse is a grid of free cells, walls, keys (a to f) and doors (A to F). ` +
		`A robot moves one cell at a time
and passes a door only once it holds its key. Write a Python program that finds the fewest moves to collect every key,
or -1. Explain the approach and its complexity, and add tests.`

	reasoningPuzzle = `Twelve coins look alike, but one is either heavier or lighter than the rest. ` +
		`Work out how three weighings
on a balance find it and tell which it is. Check all 24 cases, prove that fourteen coins are too many, and write the
solution up as an essay.`

	minReasoningTokens = 500
)

func (r run) coding(ctx context.Context, seed int) (string, error) {
	request := openai.Request{Messages: openai.UserSays(codingPuzzle), MaxTokens: r.Share(4096, 0.5), Seed: seed}
	reply, err := r.Ask(ctx, request)
	if err != nil {
		return "", err
	}
	return r.checkLong(reply)
}

func (r run) reasoning(ctx context.Context, seed int) (string, error) {
	if r.NoReasoning != "" {
		return "", verify.NotApplicableError(r.NoReasoning)
	}
	reply, err := r.Ask(ctx, openai.Request{
		Messages: openai.UserSays(reasoningPuzzle), Thinking: true, MaxTokens: r.Share(8192, 0.75), Seed: seed,
	})
	tokens := reply.Usage.CompletionTokens
	switch {
	case err != nil:
		return "", err
	case reply.Reasoning == "" && !r.Declared:
		return "", verify.NotApplicableError("with thinking on, the model answers without reasoning")
	case reply.Reasoning == "":
		return "", verify.WrongAnswer("with thinking on, the reasoning field was empty")
	case tokens < minReasoningTokens:
		return "", verify.WrongAnswer("it stopped after %d tokens, under the %d needed", tokens, minReasoningTokens)
	}
	return r.checkLong(reply)
}

func (r run) checkLong(reply measure.Timing) (string, error) {
	text := reply.Reasoning + reply.Content
	if strings.TrimSpace(text) == "" {
		return "", verify.WrongAnswer("the reply is empty")
	}
	detail := fmt.Sprintf("wrote %d tokens without a loop", reply.Usage.CompletionTokens)
	return detail, verify.CheckLoops(r.Server.Client, "the reply", text)
}
