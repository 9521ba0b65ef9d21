package weights

import (
	"context"
	"time"
)

// FetchWithoutBackOff is Fetch with no waiting between attempts, and with its own stall deadline.
func (s Store) FetchWithoutBackOff(ctx context.Context, source Source, stall time.Duration) (Location, error) {
	return s.fetch(ctx, source, nil, timeouts{stall, func(context.Context, time.Duration) {}})
}

// FetchNotingWaits is Fetch that tells of each wait between attempts, and skips it.
func (s Store) FetchNotingWaits(ctx context.Context, source Source, note func(time.Duration)) (Location, error) {
	return s.fetch(ctx, source, nil, timeouts{time.Hour, func(_ context.Context, wait time.Duration) { note(wait) }})
}

var RateLimitReset = rateLimitReset
