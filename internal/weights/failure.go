package weights

import (
	"cmp"
	"context"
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
	switch {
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

const (
	// Being offline should show at once, while a download is worth waiting for.
	apiAttempts, downloadAttempts = 3, 9
	// firstWait is the time before the second attempt. It doubles from there.
	firstWait = 250 * time.Millisecond
)

// timeouts bound how long the Hub may keep us waiting.
type timeouts struct {
	stall       time.Duration // without a byte
	longestWait time.Duration // between attempts
}

var defaultTimeouts = timeouts{stall: time.Minute, longestWait: 30 * time.Second}

// transient marks a failure that another attempt may not meet.
type transient struct {
	error
	retryAfter time.Duration
}

func (t transient) Unwrap() error { return t.error }

// backOff returns nil when it is time for the next attempt, or the error to give up with.
func (t timeouts) backOff(ctx context.Context, failure error, attempt, attempts int) error {
	temporary, isTransient := errors.AsType[transient](failure)
	if !isTransient || attempt >= attempts {
		return cmp.Or(ctx.Err(), failure)
	}
	pause(ctx, min(max(firstWait<<(attempt-1), temporary.retryAfter), t.longestWait))
	return ctx.Err()
}

func pause(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}
