package bench

import (
	"context"
	"fmt"

	"club/internal/engine/monitor"
	"club/internal/openai"
)

// Session names the shape in which each stream is an agent, whose context grows turn by turn.
const Session = "session"

// DefaultAgents is how many take part in a session, unless streams are given.
const DefaultAgents = 4

// With these sizes a sound cache holds 83% of the prompts' tokens, as it does for real coding agents.
const (
	sessionTurns  = 8
	openingTokens = 8000
	resultTokens  = 1500
	// resultOverhead is about the part of a result that is not filler: the template, the tags and the task.
	resultOverhead = 40
)

// resultAfter is the tokens of each tool result, in proportion to those of the opening context.
func resultAfter(opening int) int { return opening * resultTokens / openingTokens }

// openingWithin is the longest opening context that fits in room with all its tool results.
func openingWithin(room int) int {
	return room * openingTokens / (openingTokens + (sessionTurns-1)*resultTokens)
}

// nextTurn is what a reply adds to a session: itself, and a tool's result.
//
// The result is a user's message, which needs no tool parser. By its tags Qwen's templates still know it for a
// tool's, and so do not rewrite the turns before it, which would spoil the cached prefix.
func (s shape) nextTurn(reply openai.Reply) []openai.Message {
	result := fmt.Sprintf("<tool_response>\n%s\n\n%s\n</tool_response>", filler(s.resultWords), s.task)
	return []openai.Message{
		{Role: "assistant", Content: reply.Reasoning + reply.Content},
		{Role: "user", Content: result},
	}
}

// followCache reads the engine's counters. Its result tells the share of a round's
// prompts that the prefix cache has held since, or nil if that is not known.
func (b *benchmark) followCache(ctx context.Context) func(round) *float64 {
	before, _ := monitor.Read(ctx, b.server.Client, askTimeout) // a failed reading knows nothing
	return func(r round) *float64 {
		// The replies come first, since the counters hold other clients' requests too.
		share, known := r.cachedShare()
		if !known {
			after, _ := monitor.Read(ctx, b.server.Client, askTimeout)
			share, known = after.CachedSince(before)
		}
		if !known {
			b.note("neither the replies nor /metrics count cached tokens, so cache-hit is not known")
			return nil
		}
		return &share
	}
}

// cachedShare takes one reply's word as enough: older releases of vLLM leave out a count of 0.
func (r round) cachedShare() (share float64, known bool) {
	cached := 0
	for _, t := range r.timings {
		if tokens, told := t.CachedTokens(); told {
			cached, known = cached+tokens, true
		}
	}
	return float64(cached) / float64(r.read()), known && r.read() > 0
}

func (r round) cacheHit() (percent float64, known bool) {
	if r.cached == nil {
		return 0, false
	}
	return 100 * *r.cached, true
}

func (r round) turnTimes() (seconds []float64) {
	for _, t := range r.timings {
		seconds = append(seconds, t.Wall.Seconds())
	}
	return seconds
}

func (r round) turnsPerMinute() (float64, bool) {
	perSecond, known := r.rate(len(r.timings), sent, finished)
	return 60 * perSecond, known
}
