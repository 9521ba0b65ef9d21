package weights

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"club/internal/remedy"
)

const newToken = "set HF_TOKEN to a read token from " + defaultEndpoint + "/settings/tokens"

// ErrUnavailable is wrapped by Fetch when the Hub cannot be reached, or refuses
// or lacks the repository or file.
var ErrUnavailable = errors.New("not available from the Hub")

// unavailable makes an error match ErrUnavailable without adding to its text.
type unavailable struct{ error }

func (u unavailable) Unwrap() []error { return []error{u.error, ErrUnavailable} }

func refuse(next, format string, args ...any) error {
	return unavailable{remedy.Attach(fmt.Errorf(format, args...), "%s", next)}
}

// refusal explains a reply in our own words: the server's could repeat the token.
func (h hub) refusal(response *http.Response) error {
	repo, status, code := h.source.Repo, response.StatusCode, response.Header.Get("X-Error-Code")
	answered := fmt.Sprintf("%s answered %d %s for %s", response.Request.URL.Host, status, http.StatusText(status), repo)
	switch {
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
		return transient{refuse("run club pull in a few minutes; it resumes", "%s", answered), time.Duration(seconds) * time.Second}
	case code == "GatedRepo":
		return h.gated()
	case code == "RevisionNotFound":
		return refuse("see its branches and tags at "+h.page()+"/tree/main", "%s has no revision %q", repo, h.source.revision())
	case code == "EntryNotFound":
		return refuse("try another revision, or check HF_ENDPOINT", "%s lists this file but does not have it", h.endpoint.Host)
	case h.token != "" && strings.HasPrefix(response.Header.Get("X-Error-Message"), "Invalid credentials"):
		return refuse(newToken+", or unset it", "%s does not accept HF_TOKEN", h.endpoint.Host)
	case code == "RepoNotFound" || status == http.StatusUnauthorized || status == http.StatusNotFound:
		next := "check the spelling at " + h.page() + "; if it is private, " + newToken
		if h.token != "" {
			next = "check the spelling at " + h.page() + ", and that HF_TOKEN may read it"
		}
		return refuse(next, "%s has no repository %s, or it is private", h.endpoint.Host, repo)
	}
	return refuse("check that you can open "+h.page()+", and that HF_TOKEN and HF_ENDPOINT are right", "%s", answered)
}

func (h hub) gated() error {
	if h.token == "" {
		return refuse("accept its terms at "+h.page()+", then "+newToken, "%s is gated, and HF_TOKEN is not set", h.source.Repo)
	}
	return refuse("accept its terms at "+h.page()+" with the token's account, and let the token read gated repositories",
		"%s is gated, and HF_TOKEN has no access to it", h.source.Repo)
}

func (h hub) unreachable(err error) error {
	host := h.endpoint.Host
	// The full address is left out, because that of a download is signed.
	if failed, ok := errors.AsType[*url.Error](err); ok {
		if address, err := url.Parse(failed.URL); err == nil {
			host = address.Host
		}
		err = failed.Err
	}
	return transient{error: refuse("check the network, or set HF_ENDPOINT to a mirror; then run club pull, which resumes",
		"cannot get %s from %s: %w", h.source.Repo, host, err)}
}

func (h hub) nonsense(what string) error {
	return refuse("check HF_ENDPOINT, and whether the network wants a login first",
		"%s does not answer like the Hub for %s: %s", h.endpoint.Host, h.source.Repo, what)
}

func (h hub) page() string {
	page := h.endpoint.JoinPath(h.source.Repo)
	page.User = nil
	return page.String()
}
