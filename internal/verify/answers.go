package verify

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"club/internal/openai"
)

const shortAnswerTokens = 48

// completion is check 3: a simple question gets a sane answer.
func (g *gate) completion() check { return check{name: nameCompletion, parts: []part{g.capital()}} }

func (g *gate) capital() part { return g.question(ability{name: knowsCapital}, g.askCapital) }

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
		return "", missIfFluent(answer, "asked for the capital of France, it said %s", g.client.Quote(answer.Content))
	}
	return "said " + g.client.Quote(answer.Content), CheckProse(g.client, "the answer", answer.Content)
}

const (
	streamTokens = 64
	minDeltas    = 3
	// A drafter or a busy engine puts several tokens in one delta.
	tokensThatNeedSeveralDeltas = 32
)

// streaming is check 5: text comes in several deltas. The client itself insists
// on a finish reason, [DONE] and no error event.
func (g *gate) streaming() check {
	return check{name: nameStreaming, parts: []part{BestOfThree(g.askForStream)}}
}

func (g *gate) askForStream(ctx context.Context, seed int) (string, error) {
	answer, err := g.ask(ctx, streamed, openai.Request{
		Messages:  openai.UserSays("Describe a walk along the sea in one paragraph."),
		MaxTokens: streamTokens,
		Seed:      seed,
	})
	switch {
	case err != nil:
		return "", err
	case answer.deltas >= minDeltas:
		return fmt.Sprintf("%d tokens came in %d deltas", answer.tokens(), answer.deltas), nil
	case answer.deltas > 0 && answer.tokens() >= tokensThatNeedSeveralDeltas:
		return "", fmt.Errorf("%d tokens came all at once, so something holds the stream back", answer.tokens())
	}
	return "", WrongAnswer("asked for a paragraph, it streamed only %s", g.client.Quote(answer.Content))
}

const (
	sumQuestion = "What is 47 + 38? Give the result in digits."
	// Room for a model that shows its working again in the answer.
	sumAnswerTokens = 256
)

var rightSum = regexp.MustCompile(`\b85\b`)

// reasoning is check 6: thinking has its own field, ends, and leads to an answer.
func (g *gate) reasoning() check {
	exempt := g.exemption(nameReasoning, func(f Features) bool { return f.Reasoning })
	return check{name: nameReasoning, exempt: exempt, parts: []part{g.question(ability{name: doesSum}, g.askSum)}}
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
		return "", missIfFluent(answer, "asked %q, it said %s", sumQuestion, said)
	}
	return fmt.Sprintf("thought for %d words, then said %s", thought, said), nil
}
