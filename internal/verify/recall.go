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
		Messages:    openai.UserSays(Haystack(secret, g.recallSize(), seed)),
		MaxTokens:   shortAnswerTokens,
		Temperature: new(factTemperature),
		Seed:        seed,
		// An earlier run of the gate has left this very prompt in the cache.
		CacheSalt:   rand.Text(),
		CachePrompt: new(false),
	}
	first, cold := g.askSecret(ctx, request, secret, "a long prompt")
	if cold != nil && !isMiss(cold) {
		return "", cold
	}
	detail := fmt.Sprintf("recalled a fact from a prompt of %d tokens", first.Usage.PromptTokens)

	before := g.read(ctx).Figures
	cacheSeen := before[engine.PrefixQueries] > 0 || first.Timings != nil
	if !g.PrefixCache && !cacheSeen {
		return detail, cold
	}
	request.CachePrompt = nil
	second, cached := g.askSecret(ctx, request, secret, "the prefix cache")
	switch {
	case isMiss(cached) && cold == nil:
		return "", WrongAnswer("%v, though it was right without the cache", cached)
	case cached != nil && !isMiss(cached):
		return "", cached
	case cold != nil:
		return "", cold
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
	said := g.client.Quote(answer.Content)
	switch {
	case err != nil:
		return answer, err
	case !strings.Contains(strings.ToLower(answer.Content), secret):
		return answer, missIfFluent(answer, "asked to recall %q from %s, it said %s", secret, source, said)
	case isGarbled(answer.Content):
		return answer, WrongAnswer("the answer from %s turns to garbage: %s", source, said)
	}
	return answer, CheckProse(g.client, "the answer from "+source, answer.Content)
}
