package weights

import (
	"context"
	"time"
)

// FetchWithoutBackOff is Fetch with no waiting between attempts, and with its own stall deadline.
func (s Store) FetchWithoutBackOff(ctx context.Context, source Source, stall time.Duration) (Location, error) {
	return s.fetch(ctx, source, nil, timeouts{stall: stall})
}
