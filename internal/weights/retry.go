package weights

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	// Being offline should show at once, while a download is worth waiting for.
	apiAttempts, downloadAttempts = 3, 9
	// firstWait is the time before the second attempt. It doubles from there.
	firstWait   = 250 * time.Millisecond
	longestWait = time.Minute
)

// timeouts bound how long the Hub may keep us waiting.
type timeouts struct {
	stall time.Duration                        // without a byte
	pause func(context.Context, time.Duration) // between attempts
}

var defaultTimeouts = timeouts{stall: time.Minute, pause: pause}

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
	t.pause(ctx, min(max(firstWait<<(attempt-1), temporary.retryAfter), longestWait))
	return ctx.Err()
}

func pause(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

// usedUp matches a quota with no requests left, and the seconds until it has: "api";r=0;t=55.
var usedUp = regexp.MustCompile(`;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d{1,6})\b`)

// rateLimitReset returns when every quota in the RateLimit header has requests again, if one has none.
func rateLimitReset(header http.Header) (reset time.Duration, limited bool) {
	for _, quota := range usedUp.FindAllStringSubmatch(strings.Join(header.Values("RateLimit"), ","), -1) {
		seconds, _ := strconv.Atoi(quota[1])
		reset = max(reset, time.Duration(seconds+1)*time.Second) // the header's are rounded
	}
	return reset, reset > 0
}
