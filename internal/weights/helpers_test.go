package weights_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"club/internal/remedy"
	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/weights"
)

const (
	repo   = "org/model"
	folder = "models--org--model"
	shard1 = "model-00001-of-00002.safetensors"
	shard2 = "model-00002-of-00002.safetensors"
	index  = "model.safetensors.index.json"
)

type files = map[string][]byte

// fixture is a Hub with one repository, and a store that has nothing yet.
type fixture struct {
	weights.Store
	t      *testing.T
	hub    *hubtest.Hub
	commit string
}

func newFixture(t *testing.T, content files) *fixture {
	hub := hubtest.New(t)
	store := weights.Store{ModelDir: t.TempDir(), Cache: filepath.Join(t.TempDir(), "hub"), Endpoint: hub.URL}
	return &fixture{store, t, hub, hub.Add(repo, hubtest.Repo{Files: content})}
}

func (w *fixture) fetch(source weights.Source) (weights.Location, error) {
	return w.FetchWithoutBackOff(testkit.Bounded(w.t), source, time.Hour)
}

func (w *fixture) mustFetch(source weights.Source) weights.Location {
	w.t.Helper()
	return testkit.Must(w.fetch(source))(w.t)
}

func (w *fixture) mustLocate(source weights.Source) weights.Location {
	w.t.Helper()
	return testkit.Must(w.Locate(source))(w.t)
}

func (w *fixture) cached(parts ...string) string {
	return filepath.Join(w.Cache, folder, filepath.Join(parts...))
}

func (w *fixture) blob(content []byte) string { return w.cached("blobs", hubtest.Blob(content)) }

// downloads returns the large files asked for since the last call, as "NAME RANGE".
func (w *fixture) downloads() []string {
	var asked []string
	for _, request := range w.hub.TakeRequests() {
		if request.Storage {
			asked = append(asked, strings.TrimSpace(filepath.Base(request.Path)+" "+request.Range))
		}
	}
	return asked
}

// onShard1 puts a fault on the download of the first shard.
func (w *fixture) onShard1(fault hubtest.Interceptor) {
	w.hub.Intercept(func(rw http.ResponseWriter, r *http.Request, hub http.Handler) {
		if strings.Contains(r.URL.Path, "/storage/") && strings.HasSuffix(r.URL.Path, shard1) {
			fault(rw, r, hub)
			return
		}
		hub.ServeHTTP(rw, r)
	})
}

// sendOnly sends the start of the Hub's reply.
func sendOnly(limit int, w http.ResponseWriter, r *http.Request, hub http.Handler) {
	reply := httptest.NewRecorder()
	hub.ServeHTTP(reply, r)
	w.Header().Set("Content-Length", reply.Header().Get("Content-Length"))
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Next(limit))
	_ = http.NewResponseController(w).Flush()
}

func write(t *testing.T, dir string, content files) string {
	t.Helper()
	for name, data := range content {
		testkit.WriteFile(t, filepath.Join(dir, name), data)
	}
	return dir
}

func link(t *testing.T, target, name string) {
	t.Helper()
	testkit.Check(t, os.MkdirAll(filepath.Dir(name), 0o777))
	testkit.Check(t, os.RemoveAll(name))
	testkit.Check(t, os.Symlink(target, name))
}

func wantFiles(t *testing.T, location weights.Location, want files) {
	t.Helper()
	for name, content := range want {
		got, err := os.ReadFile(filepath.Join(location.Root, location.Rel, name))
		if err != nil || !bytes.Equal(got, content) {
			t.Errorf("%s differs from the Hub's: %d bytes, want %d (%v)", name, len(got), len(content), err)
		}
	}
}

// wantError checks that err has a next step, and that the two together say each phrase.
func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if err == nil || remedy.Of(err) == "" {
		t.Fatalf("got %v, want an error with a next step, saying %q", err, phrases)
	}
	testkit.Contains(t, err.Error()+" | "+remedy.Of(err), phrases...)
}
