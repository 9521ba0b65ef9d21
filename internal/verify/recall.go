package verify

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"club/internal/engine"
	"club/internal/openai"
)

// recallFact plants a fact in a long prompt and asks for it, then again from the prefix cache.
func (g *gate) recallFact(ctx context.Context, seed int) (string, error) {
	secret := []string{"purple elephant", "silver dragon", "golden tiger"}[seed-firstSeed]
	request := openai.Request{
		Messages:    openai.UserSays(Haystack(secret, g.shrink(g.RecallTokens, recallShare), seed)),
		MaxTokens:   shortAnswerTokens,
		Temperature: new(factTemperature),
		Seed:        seed,
		// An earlier run of the gate has left this very prompt in the cache.
		CacheSalt:   rand.Text(),
		CachePrompt: new(false),
	}
	first, err := g.askSecret(ctx, request, secret, "a long prompt")
	if err != nil {
		return "", err
	}
	detail := fmt.Sprintf("recalled a fact from a prompt of %d tokens", first.Usage.PromptTokens)

	before := g.read(ctx).Figures
	cacheSeen := before[engine.PrefixQueries] > 0 || first.Timings != nil
	if !g.PrefixCache && !cacheSeen {
		return detail, nil
	}
	request.CachePrompt = nil
	second, err := g.askSecret(ctx, request, secret, "the prefix cache")
	if err != nil {
		return "", err
	}
	hits := g.read(ctx).Figures[engine.PrefixHits]
	if hits > before[engine.PrefixHits] || second.Timings != nil && second.Timings.Cached > 0 {
		return detail + ", and again from the prefix cache", nil
	}
	// Not a fault: a hybrid model's cache block can be longer than the prompt.
	return detail + " twice, but the engine showed no hit in its prefix cache", nil
}

func (g *gate) askSecret(ctx context.Context, request openai.Request, secret, source string) (reply, error) {
	answer, err := g.ask(ctx, streamed, request)
	if err != nil {
		return reply{}, err
	}
	if !strings.Contains(strings.ToLower(answer.Content), secret) {
		said := g.client.Quote(answer.Content)
		return reply{}, WrongAnswer("asked to recall %q from %s, it said %s", secret, source, said)
	}
	return answer, CheckProse(g.client, "the answer from "+source, answer.Content)
}
