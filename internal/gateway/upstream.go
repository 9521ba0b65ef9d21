package gateway

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"club/internal/openai"
	"club/internal/switcher"
	"club/internal/variant"
)

// errNotSent marks a request that cannot have reached the engine.
var errNotSent = errors.New("the engine cannot be reached")

// upstream is one run of one verified engine.
type upstream struct {
	switcher.Backend
	host      string
	transport *http.Transport
	// client is for the gateway's own requests.
	client *openai.Client
	// relayed counts the bytes of its replies, which shows that it works.
	relayed atomic.Int64
}

func newUpstream(backend switcher.Backend, q *queue) (*upstream, error) {
	const connections, bufferSize = 256, 2 << 10
	client, err := openai.New(backend.URL, backend.APIKey)
	if err != nil {
		return nil, err
	}
	u := &upstream{Backend: backend, client: client, host: strings.TrimPrefix(backend.URL, "http://")}
	u.transport = &http.Transport{
		MaxIdleConnsPerHost: connections, ReadBufferSize: bufferSize * 2, WriteBufferSize: bufferSize,
		DisableCompression: true,
		// vLLM and llama.cpp hang up after five seconds.
		IdleConnTimeout: 4 * time.Second,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			// Once a switch has begun, its port may be an unverified engine's.
			if serving, _ := q.upstreams(); serving != u {
				return nil, errNotSent
			}
			conn, err := (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, network, address)
			if err != nil {
				return nil, fmt.Errorf("%w: %w", errNotSent, err)
			}
			return conn, nil
		},
	}
	return u, nil
}

// answers asks for the least that its task allows.
func (u *upstream) answers(ctx context.Context, timeout time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	const text = "Hello"
	var err error
	switch u.Task {
	case variant.Embed:
		_, err = u.client.Embed(ctx, u.Model, []string{text})
	case variant.Rerank:
		_, err = u.client.Rerank(ctx, u.Model, text, []string{text})
	default:
		_, err = u.client.Chat(ctx, openai.Request{Model: u.Model, MaxTokens: 1, Messages: openai.UserSays(text)})
	}
	return err == nil
}
