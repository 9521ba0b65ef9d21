package verify

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"club/internal/openai"
	"club/internal/testkit"
	"club/internal/testkit/standin"
)

// fullEngine has every feature, and fullTarget plans them all.
func fullEngine(mode string) standin.Config {
	return standin.Config{
		Models: []string{"qwen", "qwen-alias"}, Context: 32000, Streams: 2,
		Tools: true, Reasoning: true, PrefixCache: true, DraftDepth: 3, Mode: mode,
	}
}

func fullTarget(url string) Target {
	return Target{
		URL: url, Models: []string{"qwen", "qwen-alias"}, Context: 32000, Streams: 2,
		Expect: &Features{Tools: true, Reasoning: true, Speculative: true}, PrefixCache: true, DraftDepth: 3,
	}
}

// quickTarget is fullTarget at sizes that keep a test short.
func quickTarget(url string) Target {
	target := fullTarget(url)
	target.EssayTokens, target.RecallTokens = 400, 800
	return target
}

func newEngine(t testing.TB, config standin.Config) http.Handler {
	t.Helper()
	return testkit.Must(standin.New(config))(t)
}

func healthy(t testing.TB) http.Handler { return newEngine(t, fullEngine("")) }

func serve(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// chat is a request as a server sees it.
type chat struct {
	openai.Request
	Stream   bool            `json:"stream"`
	Template map[string]bool `json:"chat_template_kwargs"`
}

func (c chat) asks(words string) bool {
	return strings.Contains(c.Messages[len(c.Messages)-1].Content, words)
}

// chatHandler calls pass to let the engine answer.
type chatHandler func(w http.ResponseWriter, request chat, pass func())

// intercept puts handle in front of the engine's chat route.
func intercept(t testing.TB, engine http.Handler, handle chatHandler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			engine.ServeHTTP(w, r)
			return
		}
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the gate has hung up
		}
		var request chat
		if err := json.Unmarshal(body, &request); err != nil {
			t.Error(err)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		handle(w, request, func() { engine.ServeHTTP(w, r) })
	})
}

// say answers with the text, in one piece.
func say(w http.ResponseWriter, request chat, text string) {
	message := map[string]string{"content": text}
	choice := map[string]any{"message": message, "delta": message, "finish_reason": "stop"}
	data, _ := json.Marshal(map[string]any{"choices": []any{choice}})
	if request.Stream {
		data = []byte("data: " + string(data) + "\n\ndata: [DONE]\n\n")
	}
	_, _ = w.Write(data)
}

// saying is a healthy engine that answers some requests with the text.
func saying(t testing.TB, text string, to func(chat) bool) http.Handler {
	return intercept(t, healthy(t), func(w http.ResponseWriter, request chat, pass func()) {
		if to(request) {
			say(w, request, text)
			return
		}
		pass()
	})
}

func with(result Result, report Report) []string {
	var names []string
	for _, check := range report.Checks {
		if check.Result == result {
			names = append(names, check.Name)
		}
	}
	return names
}

func wantCheck(t *testing.T, report Report, name string, result Result, detail string) {
	t.Helper()
	for _, check := range report.Checks {
		if check.Name == name && check.Result == result && strings.Contains(check.Detail, detail) {
			return
		}
	}
	t.Errorf("want %s to be %s with %q, got %#v", name, result, detail, report.Checks)
}

func wantOK(t testing.TB, report Report) {
	t.Helper()
	if !report.OK {
		t.Errorf("the gate failed: %#v", report.Checks)
	}
}
