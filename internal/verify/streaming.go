package verify

import (
	"context"
	"fmt"

	"club/internal/openai"
)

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
