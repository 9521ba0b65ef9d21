package weights

import (
	"context"
	"errors"
	"time"
)

// patience bounds how long the Hub may fail or say nothing.
type patience struct {
	stall                  time.Duration // without a byte
	firstWait, longestWait time.Duration // between attempts; the wait doubles
	// Being offline should show at once, while a download is worth waiting for.
	questionAttempts, downloadAttempts int
}

func defaultPatience() patience {
	return patience{
		stall:     time.Minute,
		firstWait: 250 * time.Millisecond, longestWait: 30 * time.Second,
		questionAttempts: 3, downloadAttempts: 9,
	}
}

// transient marks a failure that another attempt may not meet.
type transient struct {
	error
	retryAfter time.Duration
}

func (t transient) Unwrap() error { return t.error }

type retries struct {
	patience
	attempts, failures int
}

func (p patience) retries(attempts int) *retries { return &retries{patience: p, attempts: attempts} }

// wait returns nil when it is time for the next attempt, or the error to give up with.
func (r *retries) wait(ctx context.Context, failure error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	passing, isTransient := errors.AsType[transient](failure)
	if r.failures++; !isTransient || r.failures >= r.attempts {
		return failure
	}
	pause(ctx, min(max(r.firstWait<<(r.failures-1), passing.retryAfter), r.longestWait))
	return ctx.Err()
}

func pause(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}
