package verify

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"club/internal/openai"
	"club/internal/testkit"
)

func TestAwaitOutlastsABootButNotARefusal(t *testing.T) {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if asked.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer server.Close()
	client := testkit.Must(openai.New(server.URL, ""))(t)
	testkit.Equal(t, true, Await(t.Context(), client, 10*time.Second))
	testkit.Equal(t, 2, asked.Load())

	server.Close()
	testkit.Equal(t, false, Await(t.Context(), client, time.Millisecond))
}
