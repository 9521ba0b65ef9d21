package watch

import (
	"context"
	"errors"
	"time"

	"club/internal/measure"
	"club/internal/remedy"
)

// Limit ends a run. A part that is 0 sets no limit.
type Limit struct {
	Count    int
	Duration time.Duration
}

// Run hands on samples until ctx ends, emit fails or the limit is reached. To
// reach it with the server away is a measure.FailureError.
func (s *Sampler) Run(ctx context.Context, limit Limit, emit func(Sample) error) error {
	// The last sample is the one nearest to the end.
	end := time.Now().Add(limit.Duration - s.options.Interval/2)
	for taken := 1; ; taken++ {
		sample := s.Next(ctx)
		if ctx.Err() != nil {
			return nil //nolint:nilerr // being told to stop is the usual end
		}
		if err := emit(sample); err != nil {
			return err
		}
		if taken == limit.Count || limit.Duration > 0 && time.Now().After(end) {
			break
		}
	}
	if s.away {
		err := measure.FailureError{Cause: measure.Died, Err: errors.New("the server was away at the end")}
		return remedy.Attach(err, "see: club status")
	}
	return nil
}
