package weights_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/weights"
)

// fetchPastALimit meets one 429 with a header, on the route that has a word in it.
func fetchPastALimit(t *testing.T, route, name, value string) (waits []time.Duration, err error) {
	w := newFixture(t, files{"q.gguf": hubtest.GGUF(2000)})
	w.hub.Intercept(func(rw http.ResponseWriter, r *http.Request, hub http.Handler) {
		if !strings.Contains(r.URL.Path, route) {
			hub.ServeHTTP(rw, r)
			return
		}
		w.hub.Intercept(nil)
		rw.Header().Set(name, value)
		rw.WriteHeader(http.StatusTooManyRequests)
	})
	_, err = w.FetchNotingWaits(testkit.Bounded(t), weights.Source{Repo: repo, File: "q.gguf"},
		func(wait time.Duration) { waits = append(waits, wait) })
	return waits, err
}

func TestTheHubSaysHowLongToWait(t *testing.T) {
	for _, test := range []struct {
		route, name, value string
		want               time.Duration
	}{
		{"/api/", "RateLimit", `"api";r=0;t=55`, 56 * time.Second},
		{"/resolve/", "RateLimit", `"resolvers";r=0;t=0`, time.Second},
		{"/api/", "RateLimit", `"api";r=10;t=55`, 250 * time.Millisecond},
		{"/api/", "Retry-After", "7", 7 * time.Second},
	} {
		waits := testkit.Must(fetchPastALimit(t, test.route, test.name, test.value))(t)
		testkit.Equal(t, []time.Duration{test.want}, waits)
	}
}

func TestALongRateLimitIsReportedAtOnce(t *testing.T) {
	waits, err := fetchPastALimit(t, "/api/", "RateLimit", `"api";r=0;t=199`)
	wantError(t, err, "rate limit", "club pull in 3m20s", "hf auth login")
	testkit.Equal(t, nil, waits)
}

func TestTheLastUsedUpQuotaEndsARateLimit(t *testing.T) {
	r := rand.New(rand.NewPCG(429, 1))
	junk := []string{"", `"api"`, `"api";r=0`, `"api";r=0;t=-1`, `"api";r=0;t=99999999999999999999`, ";;=,\xff"}
	for range 500 {
		header := http.Header{}
		var want time.Duration
		for range r.IntN(4) {
			left, seconds, space := 10*r.IntN(3), r.IntN(300), strings.Repeat(" ", r.IntN(2))
			header.Add("RateLimit", junk[r.IntN(len(junk))])
			header.Add("RateLimit", fmt.Sprintf(`"api";%sr=%d;%[1]st=%[3]d`, space, left, seconds))
			if left == 0 {
				want = max(want, time.Duration(seconds+1)*time.Second)
			}
		}
		got, limited := weights.RateLimitReset(header)
		if got != want || limited != (want > 0) {
			t.Fatalf("%q gives %s, want %s", header, got, want)
		}
	}
}
