package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"sync"
	"time"
)

// maxAttempts bounds how often a request goes back to waiting. It may be what
// brings the engine down.
const maxAttempts = 3

func (g *Gateway) newProxy() http.Handler {
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			for _, name := range []string{"Authorization", "X-Api-Key", "Cookie", "Expect", "Upgrade", "Connection"} {
				delete(r.Out.Header, name)
			}
			// Not sent. It has Go try again if the engine had closed an idle connection.
			r.Out.Header["Idempotency-Key"] = nil
		},
		Transport:  relay{g},
		BufferPool: &buffers{},
		ErrorLog:   log.New(io.Discard, "", 0),
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			if r.Context().Err() == nil {
				g.fail(w, err)
			}
		},
	}
}

// relay finds what a request asks for, and hands it to the slot's supervisor.
type relay struct{ *Gateway }

func (g relay) RoundTrip(out *http.Request) (*http.Response, error) {
	deadline := time.Now().Add(g.Limits.Wait)
	body, err := readPayload(out, g.Limits.RequestBytes)
	if err != nil {
		return nil, err
	}
	to, err := g.targetOf(out.Context(), body.model)
	if err != nil {
		return nil, err
	}
	response, err := g.supervisor.forward(out, body, to, deadline)
	if err == nil {
		g.countAnswer(response.StatusCode)
	}
	return response, err
}

// forward takes a request through the queue to the engine, and again if that goes away.
func (s *supervisor) forward(out *http.Request, body *payload, to target, deadline time.Time) (*http.Response, error) {
	ctx := out.Context()
	// failedOn may have had the request, and so must not get it twice.
	var failedOn *upstream
	var lastErr error
	for attempt := 1; ; attempt++ {
		u, err := s.queue.enter(ctx, to.variant, body.size(), deadline)
		if err != nil {
			return nil, err
		}
		if u != failedOn {
			if failedOn != nil {
				s.resent.Add(1)
			}
			response, err := u.send(ctx, out, body.withModel(to.modelOn(u)))
			if err == nil {
				response.Body = &reply{ReadCloser: response.Body, from: u, queue: s.queue, size: body.size()}
				return response, nil
			}
			lastErr = err
		}
		s.queue.leave(body.size())
		if ctx.Err() != nil || u == failedOn || attempt == maxAttempts {
			return nil, fmt.Errorf("the engine gave no answer: %w", lastErr)
		}
		s.queue.recheck(u)
		if !errors.Is(lastErr, errNotSent) {
			failedOn = u
		}
	}
}

func (u *upstream) send(ctx context.Context, template *http.Request, body pieces) (*http.Response, error) {
	out, url := template.WithContext(ctx), *template.URL
	url.Scheme, url.Host = "http", u.host
	out.URL, out.Host, out.TransferEncoding = &url, u.host, nil
	out.ContentLength, out.GetBody = body.size(), body.open
	out.Body, _ = body.open()
	if u.APIKey != "" {
		out.Header = out.Header.Clone()
		out.Header.Set("Authorization", "Bearer "+u.APIKey)
	}
	return u.transport.RoundTrip(out)
}

// reply is a response's body, which is in flight until it is closed.
type reply struct {
	io.ReadCloser
	from  *upstream
	queue *queue
	size  int64
	left  sync.Once
}

func (r *reply) Read(buffer []byte) (int, error) {
	n, err := r.ReadCloser.Read(buffer)
	r.from.relayed.Add(int64(n))
	return n, err
}

func (r *reply) Close() error {
	r.left.Do(func() { r.queue.leave(r.size) })
	return r.ReadCloser.Close()
}

// Each open stream holds one buffer, and a token's event is a few hundred bytes.
const copyBufferSize = 8 << 10

type buffers struct{ pool sync.Pool }

func (b *buffers) Get() []byte {
	if buffer, ok := b.pool.Get().(*[copyBufferSize]byte); ok {
		return buffer[:]
	}
	return make([]byte, copyBufferSize)
}

func (b *buffers) Put(buffer []byte) { b.pool.Put((*[copyBufferSize]byte)(buffer)) }
