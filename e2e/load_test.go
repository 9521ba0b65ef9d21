package e2e

import (
	"context"
	"sync"
	"sync/atomic"

	"club/internal/openai"
	"club/internal/testkit"
)

// load is a number of clients, and the length of the replies that they ask for without a pause.
type load struct{ clients, tokens int }

// keepAsking streams replies from several clients, and fails the test for any that is not whole.
func (u *user) keepAsking(url, model string, l load) (answered *atomic.Int64, stop func()) {
	client := testkit.Must(openai.New(url, ""))(u)
	request := openai.Request{
		Model: model, MaxTokens: l.tokens, IgnoreEOS: true, Messages: openai.UserSays("Write a long essay."),
	}
	ask := func() (openai.Reply, error) {
		ctx, cancel := context.WithTimeout(u.Context(), commandLimit)
		defer cancel()
		return client.Stream(ctx, request, func(openai.Delta) {})
	}
	answered = new(atomic.Int64)
	var stopped atomic.Bool
	var group sync.WaitGroup
	for range l.clients {
		group.Go(func() {
			for !stopped.Load() {
				reply, err := ask()
				if err != nil || reply.Usage.CompletionTokens != l.tokens {
					u.Errorf("got %d tokens, %v", reply.Usage.CompletionTokens, err)
					return
				}
				answered.Add(1)
			}
		})
	}
	return answered, func() {
		stopped.Store(true)
		group.Wait()
	}
}
