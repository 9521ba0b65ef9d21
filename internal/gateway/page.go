package gateway

import (
	"cmp"
	"embed"
	"net/http"
	"path"
)

//go:embed assets
var assets embed.FS

func servePage(w http.ResponseWriter, r *http.Request) {
	// No outside assets, and no framing, by which another page could have the switch button clicked.
	w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, assets, path.Join("assets", path.Base(cmp.Or(r.PathValue("file"), "index.html"))))
}
