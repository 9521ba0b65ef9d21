// Package hubtest runs a stand-in for the Hugging Face Hub on loopback.
package hubtest

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Token is the one token that a Hub accepts.
const Token = "hf_hubtest"

// Repo is one commit of a repository.
type Repo struct {
	Files          map[string][]byte
	Branch         string // "" is main
	Gated, Private bool   // either needs Token
	// Sizes are listed in place of those files' own, for a model too large to hold.
	Sizes map[string]int64
}

// Request is what a Hub, or the host it redirects large files to, was asked.
type Request struct {
	Path, Range, Authorization string
	Storage                    bool // it went to the other host
}

// Interceptor may answer a request itself, or pass it to the Hub's own handler.
type Interceptor func(w http.ResponseWriter, r *http.Request, hub http.Handler)

// Hub serves repositories as the real one does: listings come in pages, and
// large files by a redirect to a second host.
type Hub struct {
	URL        string
	storageURL string

	mu          sync.Mutex
	revisions   map[string]map[string]commit // by repository, then by branch or commit
	requests    []Request
	interceptor Interceptor
}

type commit struct {
	Repo
	id string
}

// New starts an empty Hub that stops when the test ends.
func New(t testing.TB) *Hub {
	h := &Hub{revisions: map[string]map[string]commit{}}
	front, files, storage := http.NewServeMux(), http.NewServeMux(), http.NewServeMux()
	front.HandleFunc("GET /api/models/{org}/{name}/revision/{revision}", h.serveRevision)
	front.HandleFunc("GET /api/models/{org}/{name}/tree/{revision}", h.serveTree)
	front.Handle("/", files) // in one mux, the pattern for files would overlap those above
	files.HandleFunc("GET /{org}/{name}/resolve/{revision}/{file...}", h.serveFile)
	storage.HandleFunc("GET /{org}/{name}/storage/{revision}/{file...}", h.serveStored)
	h.URL, h.storageURL = h.start(t, front, false), h.start(t, storage, true)
	return h
}

func (h *Hub) start(t testing.TB, handler http.Handler, storage bool) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request := Request{r.URL.Path, r.Header.Get("Range"), r.Header.Get("Authorization"), storage}
		h.mu.Lock()
		h.requests = append(h.requests, request)
		intercept := h.interceptor
		h.mu.Unlock()
		if intercept != nil {
			intercept(w, r, handler)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// Add commits repo to the repository org/name, moves its branch there, and returns the commit.
func (h *Hub) Add(name string, repo Repo) string {
	sum := sha1.New()
	for _, file := range slices.Sorted(maps.Keys(repo.Files)) {
		fmt.Fprintln(sum, file, gitSHA1(repo.Files[file]))
	}
	added := commit{repo, fmt.Sprintf("%x", sum.Sum(nil))}
	added.Branch = cmp.Or(added.Branch, "main")

	h.mu.Lock()
	defer h.mu.Unlock()
	if h.revisions[name] == nil {
		h.revisions[name] = map[string]commit{}
	}
	h.revisions[name][added.id], h.revisions[name][added.Branch] = added, added
	return added.id
}

// Intercept puts a fault in front of both hosts; nil removes it.
func (h *Hub) Intercept(interceptor Interceptor) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.interceptor = interceptor
}

// TakeRequests returns the requests made since it was last called.
func (h *Hub) TakeRequests() []Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	requests := h.requests
	h.requests = nil
	return requests
}
