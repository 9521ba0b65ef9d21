package weights

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"club/internal/progress"
	"club/internal/remedy"
)

const (
	defaultEndpoint = "https://huggingface.co"
	connectTimeout  = 10 * time.Second
)

// hub makes the requests for one source.
type hub struct {
	endpoint *url.URL
	token    Token
	secret   string // the token's, or ""
	source   Source
	timeouts
	transport *http.Transport
}

func newHub(store Store, source Source, limits timeouts) (hub, error) {
	address := cmp.Or(strings.TrimSpace(store.Endpoint), defaultEndpoint)
	endpoint, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil || endpoint.Host == "" || (endpoint.Scheme != "http" && endpoint.Scheme != "https") {
		// Not quoted, as it may hold a password.
		return hub{}, remedy.Attach(errors.New("HF_ENDPOINT is not a web address"),
			"write it like %s, or unset it", defaultEndpoint)
	}
	token, secret := store.Token, store.Token.secret()
	if strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
		err := fmt.Errorf("%s holds a space or another character that no token has", token.name())
		return hub{}, badTokenError{remedy.Attach(err, "%s", token.replacement())}
	}
	transport := &http.Transport{
		Proxy:       http.ProxyFromEnvironment,
		DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext,
		Protocols:   new(http.Protocols),
	}
	// HTTP/2 would squeeze all parallel downloads into one connection.
	transport.Protocols.SetHTTP1(true)
	return hub{endpoint, token, secret, source, limits, transport}, nil
}

func (h hub) close() { h.transport.CloseIdleConnections() }

// RoundTrip adds the token to requests for the Hub itself. It is set here, below
// redirects, because net/http would pass it on to subdomains and other ports.
func (h hub) RoundTrip(request *http.Request) (*http.Response, error) {
	if h.secret != "" && request.URL.Scheme == h.endpoint.Scheme && request.URL.Host == h.endpoint.Host {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+h.secret)
	}
	return progress.LoggedTransport{System: "hub", Next: h.transport}.RoundTrip(request)
}

// open asks for a file from an offset, and reports whether the body starts there or at the file's start.
func (h hub) open(ctx context.Context, commit, name string, offset int64) (io.ReadCloser, bool, error) {
	header := http.Header{"Accept-Encoding": {"identity"}}
	if offset > 0 {
		header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	escaped := strings.ReplaceAll(url.PathEscape(name), "%2F", "/")
	response, err := h.get(ctx, "/"+h.source.Repo+"/resolve/"+commit+"/"+escaped, header)
	if err != nil {
		return nil, false, err
	}
	return response.Body, response.StatusCode == http.StatusPartialContent, nil
}

// get makes one attempt. Its errors and those of its body wrap ErrUnavailable.
func (h hub) get(ctx context.Context, target string, header http.Header) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	body := &watchedBody{hub: h, cancel: cancel}
	body.deadline = time.AfterFunc(h.stall, func() { cancel(fmt.Errorf("nothing arrived for %s", h.stall)) })
	defer body.deadline.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, h.endpoint.String()+target, nil)
	if err != nil {
		cancel(nil)
		return nil, h.unreachable(err)
	}
	request.Header = header
	request.Header.Set("User-Agent", "club")
	response, err := (&http.Client{Transport: h}).Do(request)
	if err != nil {
		cancel(nil)
		return nil, h.unreachable(err)
	}
	body.body, response.Body = response.Body, body
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusPartialContent {
		defer response.Body.Close()
		return nil, h.refusal(response)
	}
	return response, nil
}

// watchedBody fails a read that stalls. Time between reads, spent on a slow disk, does not count.
type watchedBody struct {
	hub      hub
	body     io.ReadCloser
	deadline *time.Timer
	cancel   context.CancelCauseFunc
}

func (w *watchedBody) Read(buffer []byte) (int, error) {
	w.deadline.Reset(w.hub.stall)
	defer w.deadline.Stop()
	n, err := w.body.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		err = w.hub.unreachable(err)
	}
	return n, err
}

func (w *watchedBody) Close() error {
	defer w.cancel(nil)
	return w.body.Close()
}
