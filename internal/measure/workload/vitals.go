package workload

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"club/internal/measure"
	"club/internal/openai"
	"club/internal/topology"
)

// Restarted is the cause when another process answers than did at first.
const Restarted measure.Cause = "server-restarted"

const (
	lookTimeout = 15 * time.Second
	// A process's start time is worked out from the boot time, which moves with the clock.
	startJitterSeconds = 5
)

// vitals tell one run of an engine from the next. What was never read is zero.
type vitals struct {
	containerStart       time.Time
	processStart, tokens float64
}

// Look returns the engine's drafts so far, which are zero if it does not count
// them, or an error if it has restarted since the last look.
func (s *Subject) Look(ctx context.Context) (openai.Speculation, error) {
	// One look at a time, or a counter could seem to fall.
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()

	// What cannot be read now is left as it was: a server that is down fails its requests.
	now := s.last
	if s.Server.Started != nil {
		if started, err := s.Server.Started(ctx); err == nil {
			now.containerStart = started
		}
	}
	metrics, _ := s.Server.Client.Metrics(ctx)
	started, _ := metrics.Sum("process_start_time_seconds")
	now.processStart = cmp.Or(started, now.processStart)
	if tokens, known := metrics.Sum("vllm:generation_tokens_total", "llamacpp:n_decode_total"); known {
		now.tokens = tokens
	}
	if err := now.follows(s.last); err != nil {
		return openai.Speculation{}, measure.FailureError{Cause: Restarted, Err: err}
	}
	s.last = now
	drafts, _ := metrics.Speculation()
	return drafts, nil
}

func (v vitals) follows(last vitals) error {
	switch {
	case !last.containerStart.IsZero() && !v.containerStart.Equal(last.containerStart):
		return fmt.Errorf("its container started again at %s", v.containerStart.Local().Format(time.TimeOnly))
	case last.processStart > 0 && math.Abs(v.processStart-last.processStart) > startJitterSeconds:
		return fmt.Errorf("its process started again at %s", time.Unix(int64(v.processStart), 0).Format(time.TimeOnly))
	case v.tokens < last.tokens:
		return fmt.Errorf("its count of generated tokens fell from %.0f to %.0f", last.tokens, v.tokens)
	}
	return nil
}

// VRAM returns what is in use on the variant's cards, or on all cards if the server
// is not club's. It is 0 if that is not known.
func (s *Subject) VRAM(ctx context.Context) (used topology.Bytes) {
	if s.Server.Probe == nil {
		return 0
	}
	rig, err := s.Server.Probe(ctx)
	if err != nil {
		return 0
	}
	for _, card := range rig.Cards {
		if launch := s.Server.Launch; !card.UnifiedMemory && (launch == nil || slices.Contains(launch.Cards, card.UUID)) {
			used += card.Used
		}
	}
	return used
}
