package gateway

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
)

// inferenceRoutes are all of the engine that is exposed.
var inferenceRoutes = []string{
	"/v1/chat/completions", "/v1/completions", "/v1/responses", "/v1/messages", "/v1/messages/count_tokens",
	"/v1/embeddings", "/tokenize", "/detokenize",
}

func (g *Gateway) routes() http.Handler {
	mux, proxy := http.NewServeMux(), g.guarded(g.newProxy().ServeHTTP)
	for _, route := range inferenceRoutes {
		mux.Handle("POST "+route, proxy)
	}
	mux.Handle("GET /v1/models", g.guarded(g.serveModels))
	mux.Handle("GET /metrics", g.guarded(g.serveMetrics))
	mux.Handle("GET /club/state", g.guarded(g.serveState))
	mux.Handle("POST /club/switch", g.guarded(g.serveSwitch))

	// These tell nothing, and a browser or a load balancer has no key to send.
	mux.HandleFunc("GET /health", g.serveHealth)
	mux.HandleFunc("GET /{$}", servePage)
	mux.HandleFunc("GET /club/assets/{file}", servePage)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		const message = "club serve has no such route; it passes on only the inference routes"
		g.fail(w, apiError{http.StatusNotFound, "unknown_route", message})
	})
	return mux
}

// retryAfter is in seconds.
const retryAfter = "15"

// apiError is an answer in OpenAI's error shape.
type apiError struct {
	status        int
	code, message string
}

func (e apiError) Error() string { return e.message }

func unavailable(code, format string, args ...any) apiError {
	return apiError{http.StatusServiceUnavailable, code, fmt.Sprintf(format, args...)}
}

func modelNotFound(message string) apiError {
	return apiError{http.StatusNotFound, "model_not_found", message}
}

var errShuttingDown = unavailable("shutting_down", "club serve is shutting down")

func (g *Gateway) fail(w http.ResponseWriter, err error) {
	answer, ok := errors.AsType[apiError](err)
	if !ok {
		answer = apiError{http.StatusBadGateway, "engine_failed", err.Error()}
	}
	kind := "invalid_request_error"
	if answer.status >= http.StatusInternalServerError {
		kind = "server_error"
	}
	if answer.status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", retryAfter)
	}
	slog.Debug("gateway refused a request", "status", answer.status, "code", answer.code, "why", answer.message)
	g.countAnswer(answer.status)
	body := map[string]any{"message": answer.message, "type": kind, "param": nil, "code": answer.code}
	writeJSON(w, answer.status, map[string]any{"error": body})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // fails only when the client has gone
}
