// Package standin is an inference engine without a model, for tests. It speaks
// vLLM's API, knows the answers to the gate's questions, and can be given one
// fault or oddity. A token is a word. The shipped binary never imports it.
package standin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"club/internal/remedy"
)

const (
	defaultContext = 32768
	defaultStreams = 4
)

// Config describes an engine. The zero value is a healthy one with plain chat only.
type Config struct {
	// Models are the served names; the default is "standin".
	Models  []string
	Context int
	// Streams is how many requests run at once. The rest wait.
	Streams                       int
	Tools, Reasoning, PrefixCache bool
	// Pooling makes it embed and rerank, in place of chat.
	Pooling bool
	// DraftDepth turns speculative decoding on.
	DraftDepth int
	// APIKey, when set, guards the routes under /v1.
	APIKey string
	// Mode is empty or a name from Modes or poolingFaults.
	Mode       string
	TokenDelay time.Duration
	// FirstTokenDelay, when set, is the time to the first token, whatever the prompt.
	FirstTokenDelay time.Duration
}

type engine struct {
	Config
	slots chan struct{}
	counters
	cache prefixCache
	// erred is set once the mode oneWrongAnswer has given it.
	erred atomic.Bool
}

// New returns the engine's HTTP API, or an error if the mode is unknown.
func New(config Config) (http.Handler, error) {
	if known := modeNames(); config.Mode != "" && !slices.Contains(known, config.Mode) {
		return nil, fmt.Errorf("unknown mode %q%s", config.Mode, remedy.DidYouMean(config.Mode, known))
	}
	if len(config.Models) == 0 {
		config.Models = []string{"standin"}
	}
	config.Context = cmp.Or(config.Context, defaultContext)
	switch config.Mode {
	case wrongName:
		config.Models = []string{"another-model"}
	case wrongContext:
		config.Context /= 2
	case noDrafter:
		config.DraftDepth = 0
	}
	e := &engine{Config: config, slots: make(chan struct{}, cmp.Or(config.Streams, defaultStreams))}

	mux := http.NewServeMux()
	mux.HandleFunc("GET /health", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /v1/models", e.guarded(e.serveModels))
	if config.Pooling {
		mux.HandleFunc("POST /v1/embeddings", e.guarded(e.serveEmbeddings))
		mux.HandleFunc("POST /v1/rerank", e.guarded(e.serveRerank))
	} else {
		mux.HandleFunc("POST /v1/chat/completions", e.guarded(e.serveChat))
	}
	if config.Mode != llamaCppNoMetrics {
		mux.HandleFunc("GET /metrics", e.serveMetrics)
	}
	if e.isLlamaCpp() {
		mux.HandleFunc("GET /props", e.serveProps)
	}
	return mux, nil
}

func (e *engine) isLlamaCpp() bool { return e.Mode == llamaCpp || e.Mode == llamaCppNoMetrics }

func (e *engine) guarded(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if e.APIKey != "" && r.Header.Get("Authorization") != "Bearer "+e.APIKey {
			writeJSON(w, http.StatusUnauthorized, object{"error": "Unauthorized"})
			return
		}
		next(w, r)
	}
}

func (e *engine) serveModels(w http.ResponseWriter, _ *http.Request) {
	var models []object
	for _, name := range e.Models {
		models = append(models, object{"id": name, "object": "model", "owned_by": "vllm", "max_model_len": e.Context})
	}
	if e.isLlamaCpp() {
		meta := object{"n_ctx_train": 4 * e.Context}
		models = []object{
			{"id": e.Models[0], "aliases": e.Models, "object": "model", "owned_by": "llamacpp", "meta": meta},
		}
	}
	writeJSON(w, http.StatusOK, object{"object": "list", "data": models})
}

func (e *engine) serveProps(w http.ResponseWriter, _ *http.Request) {
	const padding = 256
	writeJSON(w, http.StatusOK, object{
		"default_generation_settings": object{"n_ctx": (e.Context + padding - 1) / padding * padding},
		"total_slots":                 cap(e.slots),
		"chat_template_caps":          object{"supports_tools": e.Tools},
	})
}

type object = map[string]any

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only when the client has gone
}

func errorBody(status int, message string) object {
	return object{"error": object{"message": message, "type": http.StatusText(status), "code": status}}
}
