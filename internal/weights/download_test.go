package weights_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/weights"
)

func TestFaultsThatPass(t *testing.T) {
	type fault func(attempt int32, w http.ResponseWriter, r *http.Request, hub http.Handler) (answered bool)
	for name, fault := range map[string]fault{
		"cut more often than allowed": func(_ int32, w http.ResponseWriter, r *http.Request, hub http.Handler) bool {
			sendOnly(10_000, w, r, hub)
			return true
		},
		"cut, with ranges ignored": func(attempt int32, w http.ResponseWriter, r *http.Request, hub http.Handler) bool {
			r.Header.Del("Range")
			sendOnly(int(attempt)*70_000, w, r, hub)
			return true
		},
		"busy": func(attempt int32, w http.ResponseWriter, _ *http.Request, _ http.Handler) bool {
			if attempt <= 2 {
				w.WriteHeader([]int{http.StatusTooManyRequests, http.StatusBadGateway}[attempt-1])
			}
			return attempt <= 2
		},
		"wrong bytes once": func(attempt int32, w http.ResponseWriter, _ *http.Request, _ http.Handler) bool {
			if attempt == 1 {
				_, _ = w.Write(make([]byte, 300_000))
			}
			return attempt == 1
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFixture(t, hubtest.Model())
			var attempts atomic.Int32
			w.onShard1(func(rw http.ResponseWriter, r *http.Request, hub http.Handler) {
				if !fault(attempts.Add(1), rw, r, hub) {
					hub.ServeHTTP(rw, r)
				}
			})
			wantFiles(t, w.mustFetch(weights.Source{Repo: repo}), hubtest.Model())
		})
	}
}

func TestFaultsThatLast(t *testing.T) {
	for want, fault := range map[string]hubtest.Interceptor{
		"checksum": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			_, _ = w.Write(make([]byte, 300_000))
		},
		"503": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.WriteHeader(http.StatusServiceUnavailable)
		},
		"EOF": func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) },
		"unexpected EOF": func(w http.ResponseWriter, r *http.Request, hub http.Handler) {
			r.Header.Del("Range")
			sendOnly(100, w, r, hub)
		},
	} {
		t.Run(want, func(t *testing.T) {
			w := newFixture(t, hubtest.Model())
			w.onShard1(fault)
			_, err := w.fetch(weights.Source{Repo: repo})
			wantError(t, err, shard1, want)
			if !errors.Is(err, weights.ErrUnavailable) || strings.Contains(err.Error(), "signature") {
				t.Errorf("got %v, want ErrUnavailable without the signed address", err)
			}
			if _, err := os.Stat(w.blob(hubtest.Model()[shard1])); err == nil {
				t.Error("the bad download became a blob")
			}
		})
	}
}

func TestAStallIsRetried(t *testing.T) {
	ctx := testkit.Bounded(t)
	for _, midway := range []bool{false, true} {
		w := newFixture(t, hubtest.Model())
		var stalled atomic.Bool
		w.onShard1(func(rw http.ResponseWriter, r *http.Request, hub http.Handler) {
			if stalled.Swap(true) {
				hub.ServeHTTP(rw, r)
				return
			}
			if midway {
				sendOnly(1000, rw, r, hub)
			}
			<-r.Context().Done()
		})
		location, err := w.FetchWithoutBackOff(ctx, weights.Source{Repo: repo}, 400*time.Millisecond)
		testkit.Check(t, err)
		wantFiles(t, location, hubtest.Model())
	}
}

func TestCancelledFetchResumes(t *testing.T) {
	w, source := newFixture(t, hubtest.Model()), weights.Source{Repo: repo}
	ctx, cancel := context.WithCancel(testkit.Bounded(t))
	defer cancel()
	w.onShard1(func(rw http.ResponseWriter, r *http.Request, hub http.Handler) {
		if r.Header.Get("Range") == "" {
			sendOnly(5000, rw, r, hub)
			return
		}
		cancel()
		<-r.Context().Done()
	})
	_, err := w.FetchWithoutBackOff(ctx, source, time.Minute)
	if !errors.Is(err, context.Canceled) || errors.Is(err, weights.ErrUnavailable) {
		t.Fatalf("got %v, want only a cancellation", err)
	}
	wantLocation(t, w.mustLocate(source), w.cached(), "snapshots/main", false)

	w.hub.Intercept(nil)
	w.downloads()
	wantFiles(t, w.mustFetch(source), hubtest.Model())
	if got := w.downloads(); !slices.Contains(got, shard1+" bytes=5000-") || slices.Contains(got, shard1) {
		t.Errorf("asked for %q, want only the rest of the shard", got)
	}
}

func TestLeftovers(t *testing.T) {
	whole := hubtest.Safetensors(9000)
	for name, test := range map[string]struct {
		suffix  string
		content []byte
		want    []string
	}{
		"of huggingface_hub": {".1a2b3c4d.incomplete", whole[:700], []string{shard1 + " bytes=700-"}},
		"whole":              {".incomplete", whole, nil},
		"damaged":            {".incomplete", make([]byte, 700), []string{shard1 + " bytes=700-", shard1}},
		"too long":           {".incomplete", make([]byte, 99_000), []string{shard1}},
	} {
		t.Run(name, func(t *testing.T) {
			content := files{shard1: whole, "config.json": []byte("{}")}
			w := newFixture(t, content)
			write(t, w.cached("blobs"), files{hubtest.Blob(whole) + test.suffix: test.content})
			wantFiles(t, w.mustFetch(weights.Source{Repo: repo}), content)
			if got := w.downloads(); !slices.Equal(got, test.want) {
				t.Errorf("asked for %q, want %q", got, test.want)
			}
		})
	}
}

func TestShardsArriveSideBySide(t *testing.T) {
	w := newFixture(t, hubtest.Model())
	both := make(chan struct{})
	w.hub.Intercept(func(rw http.ResponseWriter, r *http.Request, hub http.Handler) {
		if strings.Contains(r.URL.Path, "/storage/") {
			select {
			case both <- struct{}{}:
			case <-both:
			case <-r.Context().Done():
				t.Errorf("%s was asked for alone", r.URL.Path)
			}
		}
		hub.ServeHTTP(rw, r)
	})
	wantFiles(t, w.mustFetch(weights.Source{Repo: repo}), hubtest.Model())
}

func TestFetchesAtOnceDownloadEachShardOnce(t *testing.T) {
	w := newFixture(t, hubtest.Model())
	var group errgroup.Group
	for range 4 {
		group.Go(func() error {
			_, err := w.fetch(weights.Source{Repo: repo})
			return err
		})
	}
	testkit.Check(t, group.Wait())
	if got := w.downloads(); len(got) != 2 {
		t.Errorf("downloaded %q", got)
	}
}

func TestTheLockOfHuggingfaceHubIsHonoured(t *testing.T) {
	gguf := hubtest.GGUF(2000)
	w, name := newFixture(t, files{"q.gguf": gguf}), "/.locks/"+folder+"/"+hubtest.Blob(gguf)+".lock"
	lock := flock.New(write(t, w.Cache, files{name: nil}) + name)
	testkit.Check(t, lock.Lock())
	defer lock.Close()

	ctx, cancel := context.WithCancel(testkit.Bounded(t))
	defer cancel()
	reports := 0
	_, err := w.Fetch(ctx, weights.Source{Repo: repo, File: "q.gguf"}, func(weights.Progress) {
		reports++
		if reports == 2 { // the first comes before the lock is tried
			cancel()
		}
	})
	if got := w.downloads(); !errors.Is(err, context.Canceled) || len(got) > 0 {
		t.Errorf("got %v after downloading %q, want a wait that ends when cancelled", err, got)
	}
}
