package weights

import (
	"cmp"
	"context"
	"errors"
	"time"
)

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
