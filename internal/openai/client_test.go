package openai

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/testkit"
)

const testKey = "sk-secret"

func serve(t *testing.T, handler http.HandlerFunc) *Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return testkit.Must(New(server.URL, testKey+"\r\n"))(t)
}

func answering(t *testing.T, status int, body string) *Client {
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), testKey) {
		t.Errorf("got error %.300v, want %q and no key", err, want)
	}
}

func TestAddressesAsPeopleTypeThem(t *testing.T) {
	for address, want := range map[string]string{
		"localhost:8010":                            "http://localhost:8010",
		" 127.0.0.1:8010/ ":                         "http://127.0.0.1:8010", //nolint:gocritic // pasted with spaces
		"HTTP://[::1]:8010/v1/":                     "http://[::1]:8010",
		"https://localhost/llm/v1":                  "https://localhost/llm",
		"http://localhost:8010/v1/chat/completions": "http://localhost:8010",
	} {
		if client, err := New(address, ""); err != nil || client.URL() != want {
			t.Errorf("%q: got %+v, %v", address, client, err)
		}
	}
	for address, want := range map[string]string{
		"":                               "not an http",
		":8010":                          "not an http",
		"ftp://localhost":                "not an http",
		"localhost:80100":                "between 1 and 65535",
		"me:" + testKey + "@localhost:1": "no user name",
		"localhost:1?key=" + testKey:     "query",
	} {
		_, err := New(address, "")
		wantError(t, err, want)
		if remedy.Of(err) == "" {
			t.Errorf("%q: no next step", address)
		}
	}
	_, err := New("localhost:8010", testKey+"\nmore")
	wantError(t, err, "line break")
}

func TestOnlyDistantServersGoThroughAProxy(t *testing.T) {
	for host, want := range map[string]bool{
		"localhost": false, "127.0.0.2": false, "[::1]": false, "0.0.0.0": false, "192.168.1.5": false,
		"rig.example": true,
	} {
		client := testkit.Must(New(host+":8010", ""))(t)
		if got := usesProxy(client); got != want {
			t.Errorf("%s: proxied is %v", host, got)
		}
		if usesProxy(client.WithoutProxy()) {
			t.Errorf("%s: proxied though it is known to be on this machine", host)
		}
	}
}

func usesProxy(c *Client) bool {
	return c.http.Transport.(progress.LoggedTransport).Next.(*http.Transport).Proxy != nil
}

func TestRequestOnTheWire(t *testing.T) {
	var got, want any
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		// llama.cpp drops a connection after a stream, so none may be kept.
		if json.Unmarshal(body, &got) != nil || r.Header.Get("Authorization") != "Bearer "+testKey || !r.Close {
			t.Errorf("got %v %s", r.Header, body)
		}
		fmt.Fprint(w, finished)
	})
	request := Request{
		Model: "m", Messages: []Message{{Role: "user", Content: "Hi"}}, MaxTokens: 5, Temperature: new(0.0), Seed: 1,
		Tools: []Tool{{"f", "Does it.", json.RawMessage(`{}`)}},
	}
	_, err := client.Stream(t.Context(), request, func(Delta) {})
	err = errors.Join(err, json.Unmarshal([]byte(`{
		"model": "m", "messages": [{"role": "user", "content": "Hi"}], "max_tokens": 5, "temperature": 0, "seed": 1,
		"tools": [{"type": "function", "function": {"name": "f", "description": "Does it.", "parameters": {}}}],
		"chat_template_kwargs": {"enable_thinking": false, "thinking": false},
		"stream": true, "stream_options": {"include_usage": true}}`), &want))
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestAModelWithMistralsTokenizerIsOfferedTheThinkingSwitchOnce(t *testing.T) {
	var refused atomic.Int32
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "chat_template_kwargs") {
			refused.Add(1)
			const refusal = `{"error": {"message": "chat_template is not supported for Mistral tokenizers."}}`
			http.Error(w, refusal, http.StatusBadRequest)
			return
		}
		fmt.Fprint(w, finished)
	})
	for range 2 {
		_, err := client.Stream(t.Context(), Request{}, func(Delta) {})
		if err != nil || refused.Load() != 1 {
			t.Errorf("%d were refused: %v", refused.Load(), err)
		}
	}
}

func TestBadRepliesAreExplained(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{400, `{"error": {"message": "too long", "code": 400}}`, `400 Bad Request: "too long"`},
		{400, `{"object": "error", "message": "older shape"}`, `: "older shape"`},
		{401, `{"error": "bad key ` + testKey + `"}`, `"bad key ***"`},
		{502, "\x1b[31m" + strings.Repeat("é", 1000), `éé…"`},
		{200, "<html>", `expected JSON: "<html>"`},
		{200, `{}`, "no choices"},
		{200, `{"error": {"message": "dead"}}`, `is an error: "dead"`},
		{200, strings.Repeat(" ", maxReplyBytes+1), "larger than 8 MiB"},
	} {
		_, err := answering(t, c.status, c.body).Chat(t.Context(), Request{})
		wantError(t, err, c.want)
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	client := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) })
	_, err := client.Models(t.Context())
	wantError(t, err, "/v1/models answered 302")
}

func TestDebugLogShowsARequestWithoutItsSecrets(t *testing.T) {
	log, client := testkit.DebugLog(t), answering(t, http.StatusTeapot, testKey)
	_, _ = client.Chat(t.Context(), Request{Messages: UserSays(testKey)})
	address := strings.TrimPrefix(client.URL(), "http://")
	testkit.Equal(t, []string{`"engine ` + address + `" method=POST path=` + chatPath + " status=418"}, log())
}
