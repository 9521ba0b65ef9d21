package weights_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"club/internal/remedy"
	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/weights"
)

func TestRefusals(t *testing.T) {
	w := newFixture(t, hubtest.Model())
	w.hub.Add("org/gated", hubtest.Repo{Files: hubtest.Model(), Gated: true})
	w.hub.Add("org/private", hubtest.Repo{Files: hubtest.Model(), Private: true})
	for _, test := range []struct {
		source      weights.Source
		token, want string
	}{
		{weights.Source{Repo: "org/gated"}, "", "accept its terms"},
		{weights.Source{Repo: "org/gated", File: "config.json"}, "", "accept its terms"},
		{weights.Source{Repo: "org/private"}, "", "if it is private, set HF_TOKEN"},
		{weights.Source{Repo: "org/modl"}, hubtest.Token, "check the spelling"},
		{weights.Source{Repo: repo}, "hf_expired", "does not accept HF_TOKEN"},
		{weights.Source{Repo: repo, Revision: "v9"}, "", `no revision "v9"`},
		{weights.Source{Repo: repo, File: "confg.json"}, "", `did you mean "config.json"`},
	} {
		w.Token = given(test.token)
		_, err := w.fetch(test.source)
		wantError(t, err, test.want)
		if !errors.Is(err, weights.ErrUnavailable) {
			t.Errorf("%v is not ErrUnavailable", err)
		}
	}
}

func TestTheTokenGoesOnlyToTheHub(t *testing.T) {
	w := newFixture(t, nil)
	w.hub.Add(repo, hubtest.Repo{Files: hubtest.Model(), Gated: true, Private: true})
	w.Token, w.Endpoint = given(hubtest.Token+"\r\n"), w.Endpoint+"/"
	w.mustFetch(weights.Source{Repo: repo})
	redirected := 0
	for _, request := range w.hub.TakeRequests() {
		if request.Storage {
			redirected++
		}
		if (request.Authorization == "") != request.Storage {
			t.Errorf("wrong authorization in %+v", request)
		}
	}
	if redirected == 0 {
		t.Error("nothing was redirected")
	}
}

func TestEveryRequestIsLoggedWithoutItsSecrets(t *testing.T) {
	w, log := newFixture(t, files{"q.gguf": hubtest.GGUF(2000)}), testkit.DebugLog(t)
	w.Token, w.Endpoint = given(hubtest.Token), strings.Replace(w.Endpoint, "//", "//me:secret@", 1)
	w.mustFetch(weights.Source{Repo: repo, File: "q.gguf"})
	testkit.Equal(t, []string{
		"hub method=GET path=/api/models/org/model/revision/main status=200",
		"hub method=GET path=/api/models/org/model/tree/" + w.commit + " status=200",
		"hub method=GET path=/org/model/resolve/" + w.commit + "/q.gguf status=302",
		"hub method=GET path=/org/model/storage/" + w.commit + "/q.gguf status=200", // its query is signed
	}, log())
}

func TestErrorsHoldNoSecret(t *testing.T) {
	w := newFixture(t, nil)
	w.hub.Intercept(func(rw http.ResponseWriter, r *http.Request, _ http.Handler) {
		rw.Header().Set("X-Error-Message", r.Header.Get("Authorization"))
		http.Error(rw, r.Header.Get("Authorization"), http.StatusForbidden)
	})
	withPassword := strings.Replace(w.Endpoint, "//", "//me:secret@", 1)
	for want, store := range map[string]weights.Store{
		"403":                    {Endpoint: withPassword, Token: given("hf_secret")},
		"HF_TOKEN holds a space": {Endpoint: w.Endpoint, Token: given("hf_secret # mine")},
		"not a web address":      {Endpoint: "me:secret@mirror"},
	} {
		store.Cache = w.Cache
		_, err := store.Fetch(t.Context(), weights.Source{Repo: repo}, nil)
		wantError(t, err, want)
		if said := err.Error() + remedy.Of(err); strings.Contains(said, "secret") {
			t.Errorf("a secret is in %q", said)
		}
	}
}

func entry(name, oid string, size int64) string {
	return fmt.Sprintf(`[{"type": "file", "path": %q, "oid": %q, "size": %d}]`, name, oid, size)
}

func (w *fixture) answer(question, link, reply string) {
	w.hub.Intercept(func(rw http.ResponseWriter, r *http.Request, hub http.Handler) {
		if !strings.Contains(r.URL.Path, "/"+question+"/") {
			hub.ServeHTTP(rw, r)
			return
		}
		rw.Header().Set("Link", link)
		fmt.Fprint(rw, reply)
	})
}

func TestNonsenseFromTheHubWritesNothing(t *testing.T) {
	oid := strings.Repeat("a", 40)
	for _, test := range []struct{ question, link, reply, want string }{
		{"tree", "", entry("../../../x", oid, 1), "not a path inside"},
		{"tree", "", entry("/x", oid, 1), "not a path inside"},
		{"tree", "", entry("a\n/x", oid, 1), "not a path inside"},
		{"tree", "", entry("x", "../../x", 1), "without a checksum"},
		{"tree", "", entry("x", oid, -1), "-1 bytes"},
		{"tree", `</?cursor=1>; rel="next"`, "[]", "goes on past"},
		{"tree", "", strings.Repeat(" ", 33<<20), "over 32 MiB"},
		{"revision", "", `{"sha": "../.."}`, "names no commit"},
		{"revision", "", "<html>Sign in to the network", "login"},
	} {
		w := newFixture(t, nil)
		w.answer(test.question, test.link, test.reply)
		_, err := w.fetch(weights.Source{Repo: repo, File: "x"})
		wantError(t, err, test.want)
		if written, _ := os.ReadDir(filepath.Dir(w.Cache)); len(written) > 0 {
			t.Errorf("%s: wrote %v", test.want, written)
		}
	}
}

func TestHubThatHangsUp(t *testing.T) {
	w := newFixture(t, nil)
	w.hub.Intercept(func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) })
	_, err := w.fetch(weights.Source{Repo: repo})
	wantError(t, err, "cannot get org/model", "check the network")
	if attempts := len(w.hub.TakeRequests()); !errors.Is(err, weights.ErrUnavailable) || attempts != 3 {
		t.Errorf("got %v after %d attempts, want ErrUnavailable after 3", err, attempts)
	}
}
