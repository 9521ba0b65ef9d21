package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/filters"

	"club/internal/testkit"
)

// newReleasedUser has the home folder that the first release left behind.
func newReleasedUser(t *testing.T) *user {
	u := newUser(t)
	u.seeOnlyOwn()
	u.check(os.RemoveAll(u.path("variants")))
	for _, file := range releasedSections(t, "home.txt") {
		u.write(file.name, u.localize(file.text))
	}
	return u
}

// seeOnlyOwn hides everyone else's containers and volumes, which status would look at and prune remove.
func (u *user) seeOnlyOwn() {
	project := labelled("com.docker.compose.project=" + u.project())
	own := url.Values{"filters": {testkit.Must(filters.ToJSON(project))(u)}}
	u.proxy.set(func(w http.ResponseWriter, r *http.Request, docker http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/containers/json") || strings.HasSuffix(r.URL.Path, "/volumes") {
			r.URL.RawQuery = "all=1&" + own.Encode()
		}
		docker.ServeHTTP(w, r)
	})
}

// localize fills in what differs from one run of a test to the next.
func (u *user) localize(text string) string {
	// Compile caches are named after the image and its patches, of which there are none.
	cacheKey := sha256.Sum256(fmt.Appendf(nil, "%s\n%x\n", standinImage, sha256.Sum256([]byte("null"))))
	return strings.NewReplacer(
		"{{home}}", u.home, "{{slot}}", u.slot, "{{port}}", u.port,
		"{{image}}", standinImage, "{{cache}}", fmt.Sprintf("%x", cacheKey[:6]),
	).Replace(text)
}

// released returns a section of a data file, localized.
func (u *user) released(file, name string) string {
	u.Helper()
	return u.localize(releasedSection(u, file, name).text)
}

// wantAsShown checks that a command still gives each value that the first release gave.
func (u *user) wantAsShown(name string, args ...string) {
	u.Helper()
	u.wantValues(name, u.printed(0, args...), u.released("shown.txt", name))
}

// storedIn joins the released files of a folder into a JSON array, newest first.
func (u *user) storedIn(folder string) string {
	var records []string
	for _, file := range slices.Backward(releasedSections(u, "home.txt")) {
		if strings.HasPrefix(file.name, folder) {
			records = append(records, u.localize(file.text))
		}
	}
	if records == nil {
		u.Fatalf("nothing is stored in %s", folder)
	}
	return "[" + strings.Join(records, ",") + "]"
}

// listed returns the entries of "club list" as one object, so that a new built-in moves none of them.
func (u *user) listed() string {
	byName := map[string]any{}
	for _, entry := range decode[[]map[string]any](u.run(0, "list", "--json", "--rig", "rig.json")) {
		byName[fmt.Sprint(entry["name"])] = entry
	}
	return string(testkit.Must(json.Marshal(byName))(u))
}

func TestReleasedVariantsOpenWhole(t *testing.T) {
	u := newReleasedUser(t)
	u.wantValues("list", u.listed(), u.released("shown.txt", "list"))
	for _, name := range []string{"pair", "agents", "imported", "everything", "gguf"} {
		u.wantAsShown("show "+name, "show", name)
	}
}

func TestReleasedRecordsOpenWhole(t *testing.T) {
	u := newReleasedUser(t)
	u.wantValues("history", u.printed(0, "history"), u.storedIn("state/history/"))
	u.wantValues("compare", u.printed(0, "compare"), u.storedIn("state/results/"))
	u.wantAsShown("compare before 2", "compare", "before", "2")
	u.wantAsShown("top --from-log", "top", "--from-log", "night.jsonl")
	u.run(0, "logs", "--failed").says("CUDA out of memory", "Capturing CUDA graphs")
}

func TestReleasedPatchesOpenWhole(t *testing.T) {
	u := newReleasedUser(t)
	u.run(0, "render", "patched").says(u.released("shown.txt", "patched file"))

	u.run(0, "patch", "check", "--applied", "polite", "--site-packages", "venv")
	u.run(0, "patch", "revert", "--site-packages", "venv")
	reverted := testkit.Must(os.ReadFile(u.path("venv/vllm/core/greeting.py")))(t)
	if string(reverted) != "WORD = 'oi'\n" {
		t.Errorf("the file was reverted to %q", reverted)
	}
}
