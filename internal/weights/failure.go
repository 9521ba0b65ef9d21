package weights

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"club/internal/remedy"
)

const (
	newToken = "set HF_TOKEN to a read token from " + defaultEndpoint + "/settings/tokens"
	logIn    = newToken + ", or run: hf auth login"
)

// ErrUnavailable is wrapped by Fetch when the Hub cannot be reached, or refuses
// or lacks the repository or file.
var ErrUnavailable = errors.New("not available from the Hub")

// unavailable makes an error match ErrUnavailable without adding to its text.
type unavailable struct{ error }

func (u unavailable) Unwrap() []error { return []error{u.error, ErrUnavailable} }

// badTokenError marks a failure that a request without the token would not meet.
type badTokenError struct{ error }

func (b badTokenError) Unwrap() error { return b.error }

func refuse(next, format string, args ...any) error {
	return unavailable{remedy.Attach(fmt.Errorf(format, args...), "%s", next)}
}

// refusal explains a reply in our own words: the server's could repeat the token.
func (h hub) refusal(response *http.Response) error {
	host, repo, page := h.endpoint.Host, h.source.Repo, h.page()
	status, code := response.StatusCode, response.Header.Get("X-Error-Code")
	answered := fmt.Sprintf("%s answered %d %s for %s",
		response.Request.URL.Host, status, http.StatusText(status), repo)
	reset, limited := rateLimitReset(response.Header)
	switch {
	case status == http.StatusTooManyRequests && limited:
		return h.rateLimited(reset)
	case status == http.StatusTooManyRequests, status == http.StatusRequestTimeout, status >= 500:
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
		busy := refuse("run club pull in a few minutes; it resumes", "%s", answered)
		return transient{busy, time.Duration(seconds) * time.Second}
	case code == "GatedRepo":
		return h.gated()
	case code == "RevisionNotFound":
		return refuse("see its branches and tags at "+page+"/tree/main",
			"%s has no revision %q", repo, h.source.revision())
	case code == "EntryNotFound":
		return refuse("try another revision, or check HF_ENDPOINT", "%s lists this file but does not have it", host)
	case status == http.StatusUnauthorized && h.secret != "":
		return badTokenError{refuse(h.token.replacement(), "%s does not accept %s", host, h.token.name())}
	case code == "RepoNotFound", status == http.StatusUnauthorized, status == http.StatusNotFound:
		orElse := "; if it is private, " + logIn
		if h.secret != "" {
			orElse = ", and that " + h.token.name() + " may read it"
		}
		return refuse("check the spelling at "+page+orElse, "%s has no repository %s, or it is private", host, repo)
	}
	return refuse("check that you can open "+page+", and that your token and HF_ENDPOINT are right", "%s", answered)
}

// rateLimited is worth another attempt only if the limit ends soon: one before that is sure to fail.
func (h hub) rateLimited(reset time.Duration) error {
	next := fmt.Sprintf("run club pull in %s; it resumes", reset)
	if h.secret == "" {
		next += "\nfor a limit of your own, " + logIn
	}
	err := refuse(next, "the rate limit of %s is used up", h.endpoint.Host)
	if reset > longestWait {
		return err
	}
	return transient{err, reset}
}

func (h hub) gated() error {
	accept := "accept its terms at " + h.page()
	if h.secret == "" {
		return refuse(accept+", then "+logIn, "%s is gated, and you have no token", h.source.Repo)
	}
	return refuse(accept+" with the token's account, and let the token read gated repositories",
		"%s is gated, and %s has no access to it", h.source.Repo, h.token.name())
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
	const next = "check the network, or set HF_ENDPOINT to a mirror; then run club pull, which resumes"
	return transient{error: refuse(next, "cannot get %s from %s: %w", h.source.Repo, host, err)}
}

func (h hub) badReply(format string, args ...any) error {
	return refuse("check HF_ENDPOINT, and whether the network wants a login first",
		"%s does not answer like the Hub for %s: %s", h.endpoint.Host, h.source.Repo, fmt.Sprintf(format, args...))
}

func (h hub) page() string {
	page := h.endpoint.JoinPath(h.source.Repo)
	page.User = nil
	return page.String()
}
