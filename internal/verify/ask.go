package verify

import (
	"context"
	"strings"

	"club/internal/openai"
)

const (
	// Qwen's models can think for a few thousand tokens about anything.
	maxThinkingTokens = 4096
	// Low enough for a tiny model to state a fact; above zero, so that seeds differ.
	factTemperature = 0.2
)

type reply struct {
	openai.Reply
	// deltas counts the pieces that the content came in, if it was streamed.
	deltas int
}

// tokens is the length of the reply. Words stand in when the server sends no usage.
func (r reply) tokens() int {
	return max(r.Usage.CompletionTokens, len(strings.Fields(r.Content)))
}

// delivery is how a reply is asked for.
type delivery string

const (
	whole    delivery = "whole"
	streamed delivery = "streamed"
)

// ask sends a request whose MaxTokens is for the answer alone, and adds room for
// thinking if it is asked for or if the model turns out unable to do without.
func (g *gate) ask(ctx context.Context, how delivery, request openai.Request) (reply, error) {
	request.Model = g.model
	send := g.chatWatched
	if how == streamed {
		send = g.streamWatched
	}
	if !request.Thinking && !g.alwaysThinks.Load() {
		answer, err := send(ctx, request)
		if err != nil || answer.Reasoning == "" || answer.FinishReason != "length" {
			return answer, err
		}
		g.alwaysThinks.Store(true)
	}
	request.MaxTokens += g.shrink(maxThinkingTokens, 0.25)
	return send(ctx, request)
}

// shrink caps a size at a share of the context.
func (g *gate) shrink(tokens int, share float64) int {
	if g.Context == 0 {
		return tokens
	}
	return min(tokens, max(1, int(share*float64(g.Context))))
}

func (g *gate) chatWatched(ctx context.Context, request openai.Request) (reply, error) {
	_, stop := g.watch(ctx, g.wholeReplyLimit(request.MaxTokens))
	defer stop()
	answer, err := g.client.Chat(ctx, request)
	if err != nil {
		return reply{}, explain(ctx, err)
	}
	g.progress.note(0)
	return reply{Reply: answer}, nil
}

func (g *gate) streamWatched(ctx context.Context, request openai.Request) (reply, error) {
	feed, stop := g.watch(ctx, g.FirstToken)
	defer stop()
	deltas := 0
	answer, err := g.client.Stream(ctx, request, func(delta openai.Delta) {
		feed()
		if delta.Content != "" {
			deltas++
		}
	})
	return reply{answer, deltas}, explain(ctx, err)
}

// explain replaces the error of a request that was cut short with the reason why.
func explain(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return whyStopped(ctx)
	}
	return err
}
