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
)

// errNotSent marks a request that cannot have reached the engine.
var errNotSent = errors.New("the engine cannot be reached")

// upstream is one run of one verified engine.
type upstream struct {
	switcher.Backend
	host      string
	transport *http.Transport
	// relayed counts the bytes of its replies, which shows that it works.
	relayed atomic.Int64
}

func newUpstream(backend switcher.Backend, d *door) *upstream {
	const connections, bufferSize = 256, 2 << 10
	u := &upstream{Backend: backend, host: strings.TrimPrefix(backend.URL, "http://")}
	u.transport = &http.Transport{
		MaxIdleConnsPerHost: connections, ReadBufferSize: bufferSize * 2, WriteBufferSize: bufferSize, DisableCompression: true,
		// vLLM and llama.cpp hang up after five seconds.
		IdleConnTimeout: 4 * time.Second,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			// Once a switch has begun, its port may be an unverified engine's.
			if open, _ := d.engines(); open != u {
				return nil, errNotSent
			}
			conn, err := (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, network, address)
			if err != nil {
				return nil, fmt.Errorf("%w: %w", errNotSent, err)
			}
			return conn, nil
		},
	}
	return u
}

func (u *upstream) retire() {
	if u != nil {
		u.transport.CloseIdleConnections()
	}
}

// metrics knows nothing if the engine does not answer in time.
func (u *upstream) metrics(ctx context.Context, patience time.Duration) (metrics openai.Metrics) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if client, err := openai.New(u.URL, u.APIKey); err == nil {
		metrics, _ = client.Metrics(ctx)
	}
	return metrics
}
