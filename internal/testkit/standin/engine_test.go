package standin

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"club/internal/testkit"
)

const question = `{"messages": [{"role": "user", "content": "What is the capital of France?"}]}`

func call(ctx context.Context, engine http.Handler, method, path, body string) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	engine.ServeHTTP(recorder, httptest.NewRequestWithContext(ctx, method, path, strings.NewReader(body)))
	return recorder
}

func mustNew(t *testing.T, config Config) http.Handler {
	t.Helper()
	return testkit.Must(New(config))(t)
}

func TestGaugesFollowRequestsAndHealthLies(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		engine := mustNew(t, Config{Streams: 2, Mode: frozen})
		wantGauges := func(running, waiting string) {
			synctest.Wait()
			metrics := call(t.Context(), engine, "GET", "/metrics", "").Body.String()
			const labels = `{engine="0",model_name="standin"} `
			testkit.Contains(t, metrics, "running"+labels+running, "waiting"+labels+waiting)
		}
		clients, hangUp := context.WithCancel(t.Context())
		for range 5 {
			go call(clients, engine, "POST", "/v1/chat/completions", question)
		}
		wantGauges("2", "3")
		if code := call(t.Context(), engine, "GET", "/health", "").Code; code != http.StatusOK {
			t.Errorf("/health answered %d", code)
		}
		hangUp()
		wantGauges("0", "0")
	})
}

func TestTokensTakeTheirDelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now() // on the bubble's clock, which load cannot move
		call(t.Context(), mustNew(t, Config{TokenDelay: time.Minute}), "POST", "/v1/chat/completions", question)
		if got := time.Since(start).Truncate(time.Minute); got != 6*time.Minute {
			t.Errorf("six tokens took %s", got)
		}
	})
}

func TestRefusals(t *testing.T) {
	const messages = `"messages": [{"content": "Hi"}]`
	for body, want := range map[string]string{
		`{`:                                     "unexpected EOF",
		`{}`:                                    "must not be empty",
		`{"model": "x", ` + messages + `}`:      "does not exist",
		`{"tools": [{}], ` + messages + `}`:     "--enable-auto-tool-choice",
		`{"max_tokens": 100, ` + messages + `}`: "maximum context length is 100",
	} {
		got := call(t.Context(), mustNew(t, Config{Context: 100}), "POST", "/v1/chat/completions", body)
		if got.Code == http.StatusOK || !strings.Contains(got.Body.String(), want) {
			t.Errorf("%s: got %d %s", body, got.Code, got.Body)
		}
	}
}

// An oddity that never reached the wire would pass the gate for nothing.
func TestOdditiesShowInTheStream(t *testing.T) {
	const request = `{"stream": true, "stream_options": {"include_usage": true},
		"chat_template_kwargs": {"enable_thinking": true},
		"messages": [{"content": "What is the capital of France?"}]}`
	stream := func(mode string) string {
		engine := mustNew(t, Config{Reasoning: true, Mode: mode})
		return call(t.Context(), engine, "POST", "/v1/chat/completions", request).Body.String()
	}
	for mode, mark := range map[string]string{
		reasoningContent: `"reasoning_content"`,
		nullContent:      `"content":null`,
		crlf:             "\r\n\r\n",
		comments:         ": keep-alive",
		bareUsageChunk:   `data: {"id"`,
		multiTokenChunks: "The capital",
		llamaCpp:         `"timings"`,
		oneWrongAnswer:   "Lyon",
	} {
		if !strings.Contains(stream(mode), mark) || strings.Contains(stream(""), mark) {
			t.Errorf("%q should be in mode %s alone", mark, mode)
		}
	}
}

func TestUnknownModeIsRefused(t *testing.T) {
	_, err := New(Config{Mode: "frozn"})
	testkit.ErrorContains(t, err, `did you mean "frozen"`)
}
