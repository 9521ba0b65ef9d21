package verify

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"club/internal/openai"
)

const (
	sumQuestion = "What is 47 + 38? Give the result in digits."
	// Room for a model that shows its working again in the answer.
	sumAnswerTokens = 256
)

var rightSum = regexp.MustCompile(`\b85\b`)

// reasoning is check 6: thinking has its own field, ends, and leads to the right answer.
func (g *gate) reasoning() check {
	exempt := g.exemption(nameReasoning, func(f Features) bool { return f.Reasoning })
	return check{name: nameReasoning, exempt: exempt, parts: []part{BestOfThree(g.askSum)}}
}

func (g *gate) askSum(ctx context.Context, seed int) (string, error) {
	answer, err := g.ask(ctx, streamed, openai.Request{
		Messages:  openai.UserSays(sumQuestion),
		Thinking:  true,
		MaxTokens: g.shrink(sumAnswerTokens, 0.25),
		Seed:      seed,
	})
	thought, said := len(strings.Fields(answer.Reasoning)), g.client.Quote(answer.Content)
	tag := strayTag.FindString(answer.Content)
	switch {
	case err != nil:
		return "", err
	case tag != "":
		return "", fmt.Errorf("the answer holds %s, so the reasoning parser is off or does not fit the model",
			g.client.Quote(tag))
	case thought == 0 && g.Expect == nil:
		return "", NotApplicableError("with thinking on, the model answers without reasoning")
	case thought == 0:
		return "", WrongAnswer("with thinking on, the reasoning field was empty and it said %s", said)
	case strings.TrimSpace(answer.Content) == "":
		return "", WrongAnswer("it thought for %d words and never answered", thought)
	case !rightSum.MatchString(answer.Content):
		return "", WrongAnswer("asked %q, it said %s", sumQuestion, said)
	}
	return fmt.Sprintf("thought for %d words, then said %s", thought, said), nil
}
