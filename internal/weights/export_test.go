package weights

import (
	"context"
	"time"
)

// FetchHastily is Fetch with no waiting between attempts, and with its own stall deadline.
func (s Store) FetchHastily(ctx context.Context, source Source, onProgress func(Progress), stall time.Duration) (Location, error) {
	patience := defaultPatience()
	patience.stall, patience.firstWait, patience.longestWait = stall, 0, 0
	return s.fetch(ctx, source, onProgress, patience)
}
