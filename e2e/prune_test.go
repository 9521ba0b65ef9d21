package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/filters"

	"club/internal/doctor"
	"club/internal/testkit"
)

func TestPruneAsksAndKeepsWhatIsInUse(t *testing.T) {
	u := newUser(t)
	image := u.ownImage()
	u.variant("own", "extends: a\nimage: "+image)
	own := url.Values{"filters": {testkit.Must(filters.ToJSON(labelled("club.cache=" + image)))(t)}}
	u.proxy.set(func(w http.ResponseWriter, r *http.Request, docker http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/volumes") { // keeps the test off everyone else's caches
			r.URL.RawQuery = own.Encode()
		}
		docker.ServeHTTP(w, r)
	})
	wantUnused := func(want string) {
		t.Helper()
		var kinds []string
		for _, item := range decode[map[string][]doctor.Leftover](u.run(0, "prune", "--dry-run", "--json"))["unused"] {
			kinds = append(kinds, item.Kind)
		}
		if got := strings.Join(kinds, " "); got != want {
			t.Fatalf("unused: %q, want %q", got, want)
		}
	}
	answer := func(text string) *command {
		c := u.command("prune")
		c.Stdin = strings.NewReader(text)
		return c.start().exits(0).says("[y/N]")
	}

	u.run(0, "up", "own")
	u.run(1, "up", "own", "--env", "STANDIN_EXIT=1")
	wantUnused("")
	u.run(0, "up", "a")
	answer("")
	answer("no\n")
	wantUnused("cache cache cache log")
	answer("y\n").says("Removed 4 items")
	wantUnused("")
	u.wantServing("a")
}
