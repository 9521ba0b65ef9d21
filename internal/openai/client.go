// Package openai is a small client for the OpenAI-compatible API, and the
// one way in which club sends an engine a request of its own.
//
// It sets no deadline on a reply: callers bound each call with its context.
package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"unicode"

	"club/internal/progress"
	"club/internal/remedy"
)

// maxReplyBytes bounds a whole reply, one event of a stream, and a stream's text.
const maxReplyBytes = 8 << 20

var errTooLarge = fmt.Errorf("the reply is larger than %d MiB", maxReplyBytes>>20)

// Client talks to one server. It is safe for concurrent use.
type Client struct {
	root   *url.URL
	apiKey string
	http   *http.Client

	noTemplate atomic.Bool // see sendChat
}

// New returns a client for the server at baseURL, which may be a bare host:port
// and may end in /v1 or a slash. The API key may be empty.
func New(baseURL, apiKey string) (*Client, error) {
	root, err := parseRoot(baseURL)
	if err != nil {
		return nil, remedy.Attach(err, "give an address such as http://127.0.0.1:8010")
	}
	apiKey = strings.TrimSpace(apiKey)
	if strings.ContainsFunc(apiKey, unicode.IsControl) {
		err := errors.New("the API key holds a line break or another control character")
		return nil, remedy.Attach(err, "copy the key again")
	}
	return &Client{root: root, apiKey: apiKey, http: newHTTPClient(root, !isLocal(root.Hostname()))}, nil
}

// WithoutProxy returns a client for a server known to be on this machine, whatever its address.
func (c *Client) WithoutProxy() *Client {
	return &Client{root: c.root, apiKey: c.apiKey, http: newHTTPClient(c.root, false)}
}

func newHTTPClient(root *url.URL, useProxy bool) *http.Client {
	// llama.cpp closes a connection after a stream without saying so, and the next
	// request on it would fail.
	transport := &http.Transport{DisableKeepAlives: true, DisableCompression: true}
	if useProxy {
		transport.Proxy = http.ProxyFromEnvironment
	}
	return &http.Client{
		Transport: progress.LoggedTransport{System: "engine " + root.Host, Next: transport},
		// A redirect would answer for another server than the one that was named.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// URL is the server's address, without /v1.
func (c *Client) URL() string { return c.root.String() }

// IsLoopback reports whether the address is this machine's.
func (c *Client) IsLoopback() bool {
	host := c.root.Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// Healthy reports whether /health answers well, which a frozen engine's does too.
func (c *Client) Healthy(ctx context.Context) bool {
	_, err := c.Get(ctx, "/health")
	return err == nil
}

// Get returns a page of the server.
func (c *Client) Get(ctx context.Context, path string) ([]byte, error) {
	return c.fetch(ctx, path, nil)
}

// GetJSON decodes a page of the server.
func (c *Client) GetJSON(ctx context.Context, path string, into any) error {
	return c.fetchJSON(ctx, path, nil, into)
}

// send posts body as JSON, or makes a GET request if body is nil.
func (c *Client) send(ctx context.Context, path string, body any) (io.ReadCloser, error) {
	request, err := c.newRequest(ctx, path, body)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, fmt.Errorf("no answer from %s: %w", c.URL()+path, err)
	}
	if response.StatusCode != http.StatusOK {
		defer response.Body.Close()
		return nil, c.refusal(path, response)
	}
	return response.Body, nil
}

func (c *Client) newRequest(ctx context.Context, path string, body any) (*http.Request, error) {
	method, header, payload := http.MethodGet, http.Header{}, []byte(nil)
	if body != nil {
		data, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		method, payload = http.MethodPost, data
		header.Set("Content-Type", "application/json")
	}
	if c.apiKey != "" {
		header.Set("Authorization", "Bearer "+c.apiKey)
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL()+path, bytes.NewReader(payload))
	if err == nil {
		request.Header = header
	}
	return request, err
}

func (c *Client) fetch(ctx context.Context, path string, body any) ([]byte, error) {
	reply, err := c.send(ctx, path, body)
	if err != nil {
		return nil, err
	}
	defer reply.Close()
	data, err := io.ReadAll(io.LimitReader(reply, maxReplyBytes+1))
	if len(data) > maxReplyBytes {
		err = errTooLarge
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return data, nil
}

func (c *Client) fetchJSON(ctx context.Context, path string, body, into any) error {
	data, err := c.fetch(ctx, path, body)
	if err != nil {
		return err
	}
	if json.Unmarshal(data, into) != nil {
		return fmt.Errorf("%s did not answer with the expected JSON: %s", path, c.Quote(string(data)))
	}
	return nil
}

const modelsPath = "/v1/models"

// Model is one entry of /v1/models.
type Model struct {
	ID string
	// Aliases are further names: llama.cpp lists them here, vLLM as models of their own.
	Aliases []string
	// Context is the most tokens one request may hold, or 0 if the list does not say.
	Context int
}

// Models lists what the server serves.
func (c *Client) Models(ctx context.Context) ([]Model, error) {
	var list struct {
		Data []struct {
			ID          string   `json:"id"`
			Aliases     []string `json:"aliases"`
			MaxModelLen int      `json:"max_model_len"`
			Meta        struct {
				Context int `json:"n_ctx"`
			} `json:"meta"`
		} `json:"data"`
	}
	if err := c.GetJSON(ctx, modelsPath, &list); err != nil {
		return nil, err
	}
	models := make([]Model, len(list.Data))
	for i, entry := range list.Data {
		models[i] = Model{entry.ID, entry.Aliases, cmp.Or(entry.MaxModelLen, entry.Meta.Context)}
	}
	return models, nil
}
