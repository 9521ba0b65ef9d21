package gateway

import (
	"cmp"
	"embed"
	"net/http"
	"path"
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

//go:embed assets
var assets embed.FS

func servePage(w http.ResponseWriter, r *http.Request) {
	// No outside assets, and no framing, by which another page could have the switch button clicked.
	w.Header().Set("Content-Security-Policy",
		"default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, assets, path.Join("assets", path.Base(cmp.Or(r.PathValue("file"), "index.html"))))
}
