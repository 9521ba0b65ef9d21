package measure

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"club/internal/openai"
	"club/internal/testkit"
	"club/internal/testkit/standin"
)

func serve(t *testing.T, config standin.Config, chat http.HandlerFunc) *httptest.Server {
	t.Helper()
	engine := testkit.Must(standin.New(config))(t)
	mux := http.NewServeMux()
	mux.Handle("/", engine)
	if chat != nil {
		mux.Handle("/v1/chat/completions", chat)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server
}

func open(t *testing.T, config standin.Config, chat http.HandlerFunc) *Server {
	t.Helper()
	return testkit.Must(Open(t.Context(), serve(t, config, chat).URL, "", ""))(t)
}

func essay(tokens int) openai.Request {
	return openai.Request{Messages: []openai.Message{{Role: "user", Content: "an essay"}}, MaxTokens: tokens}
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestOpen(t *testing.T) {
	two := standin.Config{Models: []string{"first", "second"}, Context: 1024, Streams: 3}
	llama := two
	llama.Mode = "llama-cpp"
	for _, tt := range []struct {
		name         string
		config       standin.Config
		asked, model string
		streams      int
	}{
		{"the first listed", two, "", "first", 0},
		{"by name", two, "second", "second", 0},
		{"an alias, and llama.cpp's slots", llama, "second", "second", 3},
	} {
		s, err := Open(t.Context(), serve(t, tt.config, nil).URL, "", tt.asked)
		if err != nil || s.Model != tt.model || s.Context != 1024 || s.Streams != tt.streams {
			t.Errorf("%s: got %+v, %v", tt.name, s, err)
		}
	}
}

func TestOpenTellsBadInputFromAFailedServer(t *testing.T) {
	server := serve(t, standin.Config{APIKey: "key"}, nil)
	_, err := Open(t.Context(), server.URL, "key", "standing")
	testkit.ErrorContains(t, err, "did you mean")
	if CauseOf(err) != "" {
		t.Errorf("a mistyped model: %v", err)
	}
	if _, err := Open(t.Context(), server.URL, "wrong", ""); CauseOf(err) != Refused {
		t.Errorf("a wrong key: %v", err)
	}
	server.Close()
	if _, err := Open(t.Context(), server.URL, "key", ""); CauseOf(err) != Died {
		t.Errorf("no server: %v", err)
	}
}

func TestTimeCountsTokensFromUsageAndWaitsForText(t *testing.T) {
	const delay = 30 * time.Millisecond
	server := open(t, standin.Config{Mode: "multi-token-chunks", FirstTokenDelay: delay}, nil)
	got, err := server.Time(t.Context(), essay(40))
	if err != nil || got.Usage.CompletionTokens != 40 || got.Deltas != 10 || got.TTFT < delay || got.Wall < got.TTFT {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTimeNamesTheCause(t *testing.T) {
	const text = `data: {"choices":[{"delta":{"content":"a"},"finish_reason":"stop"}]}` + "\n\n"
	for _, tt := range []struct {
		name   string
		config standin.Config
		chat   http.HandlerFunc
		want   Cause
	}{
		{"a cut stream", standin.Config{Mode: "cut-stream"}, nil, Died},
		{"a dead engine core", standin.Config{Mode: "error-event"}, nil, Died},
		{"frozen", standin.Config{Mode: "frozen"}, nil, Hung},
		{"too long", standin.Config{Context: 10}, nil, ContextRefused},
		{"too large for a proxy", standin.Config{}, answering(http.StatusRequestEntityTooLarge, ""), ContextRefused},
		{"busy", standin.Config{}, answering(http.StatusTooManyRequests, "later"), Refused},
		{"no usage", standin.Config{}, answering(http.StatusOK, text+"data: [DONE]\n\n"), NoUsage},
		{"not JSON", standin.Config{}, answering(http.StatusOK, "data: <html>\n\n"), BadReply},
	} {
		server := open(t, tt.config, tt.chat)
		if tt.want == Hung {
			server.FreezeAfter = 100 * time.Millisecond
		}
		if _, err := server.Time(testkit.Bounded(t), essay(40)); CauseOf(err) != tt.want {
			t.Errorf("%s: got %v, want %s", tt.name, err, tt.want)
		}
	}
}

func TestWaitingBehindOthersIsNoHang(t *testing.T) {
	server := open(t, standin.Config{Streams: 1, TokenDelay: 10 * time.Millisecond}, nil)
	server.FreezeAfter = 500 * time.Millisecond
	errs := make(chan error)
	for range 2 {
		go func() {
			_, err := server.Time(t.Context(), essay(80))
			errs <- err
		}()
	}
	if err := errors.Join(<-errs, <-errs); err != nil {
		t.Error(err)
	}
}

func TestAnInterruptionIsNoFailure(t *testing.T) {
	server := open(t, standin.Config{Mode: "frozen"}, nil)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := server.Time(ctx, essay(40)); !errors.Is(err, context.DeadlineExceeded) || CauseOf(err) != "" {
		t.Errorf("got %v", err)
	}
}
