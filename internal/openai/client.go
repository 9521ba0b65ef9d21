// Package openai is a small client for the OpenAI-compatible API of vLLM and
// llama.cpp, and for what those engines report about themselves.
//
// It sets no deadline on a reply: callers bound each call with its context.
package openai

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"club/internal/remedy"
)

// maxReplyBytes bounds a whole reply, one event of a stream, and a stream's text.
const maxReplyBytes = 8 << 20

var errTooLarge = fmt.Errorf("the reply is larger than %d MiB", maxReplyBytes>>20)

// Client talks to one server. It is safe for concurrent use.
type Client struct {
	root   string
	apiKey string
	http   *http.Client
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
		return nil, remedy.Attach(errors.New("the API key holds a line break or another control character"), "copy the key again")
	}
	// llama.cpp closes a connection after a stream without saying so, and the next
	// request on it would fail.
	transport := &http.Transport{DisableKeepAlives: true, DisableCompression: true}
	if !isLocal(root.Hostname()) {
		transport.Proxy = http.ProxyFromEnvironment
	}
	// A redirect would answer for another server than the one that was named.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{root.String(), apiKey, &http.Client{Transport: transport, CheckRedirect: stay}}, nil
}

// URL is the server's address, without /v1.
func (c *Client) URL() string { return c.root }

// IsLoopback reports whether the address is this machine's.
func (c *Client) IsLoopback() bool {
	root, _ := url.Parse(c.root) // New has parsed it
	return root.Hostname() == "localhost" || net.ParseIP(root.Hostname()).IsLoopback()
}

// Healthy reports whether /health answers well, which a frozen engine's does too.
func (c *Client) Healthy(ctx context.Context) bool {
	_, err := c.fetch(ctx, "/health", nil)
	return err == nil
}

// Version returns the engine's version, or "" if it does not say.
func (c *Client) Version(ctx context.Context) string {
	var said struct {
		Version string `json:"version"`
		Build   string `json:"build_info"`
	}
	if c.fetchJSON(ctx, "/version", nil, &said) == nil && said.Version != "" {
		return "vLLM " + said.Version
	}
	if c.fetchJSON(ctx, "/props", nil, &said) == nil && said.Build != "" {
		return "llama.cpp " + said.Build
	}
	return ""
}

// send posts body as JSON, or makes a GET request if body is nil.
func (c *Client) send(ctx context.Context, path string, body any) (io.ReadCloser, error) {
	method, payload := http.MethodGet, []byte(nil)
	if body != nil {
		var err error
		if payload, err = json.Marshal(body); err != nil {
			return nil, err
		}
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, c.root+path, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.apiKey != "" {
		request.Header.Set("Authorization", "Bearer "+c.apiKey)
	}
	response, err := c.http.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, fmt.Errorf("no answer from %s: %w", c.root+path, err)
	}
	if response.StatusCode != http.StatusOK {
		defer response.Body.Close()
		return nil, c.refusal(path, response)
	}
	return response.Body, nil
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
