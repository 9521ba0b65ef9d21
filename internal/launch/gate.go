package launch

import (
	"context"
	"errors"
	"net/http"
	"time"

	"club/internal/engine/engines"
	"club/internal/openai"
	"club/internal/variant"
	"club/internal/verify"
)

// GateTarget returns what the gate holds a variant's server to, wherever it runs.
func GateTarget(v variant.Variant) verify.Target {
	eng := engines.Of(v)
	traits, _ := eng.Traits(v) // an argument that cannot be read promises nothing
	features := verify.Features{Tools: traits.Tools, Reasoning: traits.Reasoning, Speculative: traits.Speculative}
	return verify.Target{
		Models: eng.ListedNames(v.ServedNames), Context: traits.Context, Streams: traits.Streams,
		Expect: &features, PrefixCache: traits.PrefixCache, DraftDepth: traits.DraftDepth,
		EssayTokens: v.Verify.EssayTokens, RecallTokens: v.Verify.RecallTokens,
		MinAcceptance: v.Verify.MinAcceptance, Skip: v.Verify.Skip,
		FirstToken: v.Verify.FirstToken.Duration(), NextToken: v.Verify.NextToken.Duration(),
	}
}

const (
	awaitInterval = 500 * time.Millisecond
	// A Service without pods may drop packets rather than refuse them.
	awaitAttempt = 10 * time.Second
)

// Await reports whether a server that club did not start has booted before
// the timeout. Whatever is wrong with it is for the gate to say.
func Await(ctx context.Context, client *openai.Client, timeout time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for !answers(ctx, client) {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(awaitInterval):
		}
	}
	return true
}

// answers counts a refusal as an answer, since waiting mends no wrong key.
func answers(ctx context.Context, client *openai.Client) bool {
	ctx, cancel := context.WithTimeout(ctx, awaitAttempt)
	defer cancel()
	_, err := client.Models(ctx)
	refusal, refused := errors.AsType[*openai.StatusError](err)
	return err == nil || refused && refusal.Code < http.StatusInternalServerError
}
