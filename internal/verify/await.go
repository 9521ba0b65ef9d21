package verify

import (
	"context"
	"errors"
	"net/http"
	"time"

	"club/internal/openai"
)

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
