package watch

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"time"

	"club/internal/engine"
	"club/internal/engine/monitor"
	"club/internal/measure"
	"club/internal/openai"
	"club/internal/remedy"
)

// NoMetrics is the cause of failure for a server that has no counters to read.
const NoMetrics measure.Cause = "no-metrics"

// reading is an engine's figures at one moment.
type reading struct {
	monitor.Reading
	at time.Time
	// generated includes the tokens of requests that have not ended.
	generated  *float64
	prefilling bool
}

func (s *Sampler) read(ctx context.Context) (reading, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	figures, err := monitor.Read(ctx, s.server.Client, s.timeout)
	now := reading{Reading: figures}
	finished := now.get(engine.GeneratedTokens)
	if finished == nil {
		return reading{}, s.failure(err)
	}
	if work, known := figures.Unfinished(ctx, s.server.Client); known {
		now.generated, now.prefilling = new(*finished+work.GeneratedTokens), work.Prefilling
	}
	now.at = time.Now()
	return now, nil
}

func (s *Sampler) failure(err error) error {
	refusal, refused := errors.AsType[*openai.StatusError](err)
	cause, next := NoMetrics, "start llama.cpp with --metrics, or vLLM without --disable-log-stats; "+
		"behind a proxy, give the engine's own address"
	switch {
	case err == nil:
		err = errors.New("/metrics has no counters of vLLM or llama.cpp")
	case errors.Is(err, context.DeadlineExceeded):
		cause, next = measure.Hung, "see its log: club logs"
		err = fmt.Errorf("/metrics did not answer within %s", s.timeout)
	case measure.Disconnected(err):
		cause, next = measure.Died, "see its log: club logs"
	case refused && (refusal.Code == http.StatusUnauthorized || refusal.Code == http.StatusForbidden):
		cause, next = measure.Refused, "give the server's key with --api-key"
	}
	return remedy.Attach(cause.Errorf("%w", err), "%s", next)
}

func (r reading) get(figure engine.Figure) *float64 {
	if value, known := r.Figures[figure]; known && value >= 0 {
		return &value
	}
	return nil
}

// prompt counts the tokens that were computed, as vLLM's log does.
func (r reading) prompt() *float64 {
	total := r.get(engine.PromptTokens)
	if total != nil {
		*total -= orZero(r.get(engine.CachedPromptTokens))
	}
	return total
}

// gauges fills in what one reading tells.
func (r reading) gauges(s *Sample) {
	s.Running = asInt(r.get(engine.RunningRequests))
	s.Waiting = asInt(r.get(engine.WaitingRequests))
	s.KV = ratio(r.get(engine.KVUsage), new(1.0), 100)
	s.PrefixHits = ratio(r.get(engine.PrefixHits), r.get(engine.PrefixQueries), 100)
}

// rates fills in what takes two readings.
func (r reading) rates(s *Sample, earlier reading) {
	gain := func(figure engine.Figure) *float64 { return growth(earlier.get(figure), r.get(figure)) }
	seconds := new(r.at.Sub(earlier.at).Seconds())
	s.Prefill = ratio(growth(earlier.prompt(), r.prompt()), seconds, 1)
	s.Decode = ratio(growth(earlier.generated, r.generated), seconds, 1)
	s.Preemptions = asInt(gain(engine.Preemptions))
	if accepted := ratio(gain(engine.AcceptedTokens), gain(engine.Drafts), 1); accepted != nil {
		s.Acceptance = new(rounded(1 + *accepted))
	}
}

func growth(from, to *float64) *float64 {
	if from == nil || to == nil || *to < *from {
		return nil
	}
	return new(*to - *from)
}

// maxFigure is more than any figure of a real engine, and keeps sums finite.
const maxFigure = 1e12

func ratio(part, of *float64, scale float64) *float64 {
	if part == nil || orZero(of) <= 0 || *part / *of > maxFigure {
		return nil
	}
	return new(rounded(scale * *part / *of))
}

func asInt(value *float64) *int {
	if value == nil || *value > math.MaxInt32 {
		return nil
	}
	return new(int(*value))
}

// rounded keeps two decimals. Adding 0 turns -0 into 0.
func rounded(value float64) float64 { return math.Round(value*100)/100 + 0 }
