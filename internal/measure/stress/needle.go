package stress

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"club/internal/openai"
	"club/internal/verify"
)

// Low enough to state a fact; above zero, so that seeds differ.
const factTemperature = 0.2

// needle plants a random secret in a prompt of so many tokens, or that share of the context.
func needle(tokens int, share float64) func(run, context.Context, int) (string, error) {
	return func(r run, ctx context.Context, seed int) (string, error) {
		colour := pick("amber", "crimson", "silver", "violet", "golden")
		animal := pick("falcon", "otter", "tiger", "walrus", "beetle")
		secret := fmt.Sprintf("%s %s %d", colour, animal, 10+rand.IntN(90))
		size := r.Share(tokens, share)
		reply, err := r.Ask(ctx, openai.Request{
			Messages:    openai.UserSays(r.Haystack(secret, size)),
			MaxTokens:   r.Share(1024, 0.03), // room for a model that always thinks
			Temperature: new(factTemperature),
			Seed:        seed,
		})
		if err != nil {
			return "", fmt.Errorf("with a prompt of about %d tokens: %w", size, err)
		}
		client, counted := r.Server.Client, reply.Usage.PromptTokens
		switch {
		case counted < size*3/4:
			return "", fmt.Errorf("the server read %d of about %d tokens, so it cuts long prompts short", counted, size)
		case !strings.Contains(strings.ToLower(reply.Content), secret):
			said := client.Quote(reply.Content)
			return "", verify.WrongAnswer("asked to recall %q from %d tokens, it said %s", secret, counted, said)
		}
		detail := fmt.Sprintf("recalled a secret from %d tokens", counted)
		return detail, verify.CheckLoops(client, "the answer", reply.Content)
	}
}

func pick(words ...string) string { return words[rand.IntN(len(words))] }
