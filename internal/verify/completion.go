package verify

import (
	"context"
	"strings"

	"club/internal/openai"
)

const shortAnswerTokens = 48

// completion is check 3: the model knows the capital of France.
func (g *gate) completion() check {
	return check{name: nameCompletion, parts: []part{BestOfThree(g.askCapital)}}
}

func (g *gate) askCapital(ctx context.Context, seed int) (string, error) {
	answer, err := g.ask(ctx, whole, openai.Request{
		Messages:    openai.UserSays("What is the capital of France? Answer in one short sentence."),
		MaxTokens:   shortAnswerTokens,
		Temperature: new(factTemperature),
		Seed:        seed,
	})
	if err != nil {
		return "", err
	}
	if !strings.Contains(strings.ToLower(answer.Content), "paris") {
		return "", WrongAnswer("asked for the capital of France, it said %s", g.client.Quote(answer.Content))
	}
	return "said " + g.client.Quote(answer.Content), CheckProse(g.client, "the answer", answer.Content)
}
