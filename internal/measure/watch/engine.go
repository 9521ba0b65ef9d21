package watch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"club/internal/measure"
	"club/internal/openai"
	"club/internal/remedy"
)

// NoMetrics is the cause of failure for a server that has no counters to read.
const NoMetrics measure.Cause = "no-metrics"

func (s *Sampler) read(ctx context.Context) (reading, error) {
	ctx, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	metrics, err := s.server.Client.Metrics(ctx)
	now := reading{metrics: metrics}
	if now.generated = now.sum(generatedTotal...); now.generated == nil {
		return reading{}, s.failure(err)
	}
	if now.sum("llamacpp:tokens_predicted_total") != nil {
		now.addSlots(readSlots(ctx, s.server.URL, s.options.APIKey))
	}
	now.at = time.Now()
	return now, nil
}

func (s *Sampler) failure(err error) error {
	refusal, refused := errors.AsType[*openai.StatusError](err)
	_, broken := errors.AsType[net.Error](err)
	cause, next := NoMetrics, "start llama.cpp with --metrics, or vLLM without --disable-log-stats; behind a proxy, give the engine's own address"
	switch {
	case err == nil:
		err = errors.New("/metrics has no counters of vLLM or llama.cpp")
	case errors.Is(err, context.DeadlineExceeded):
		cause, next, err = measure.Hung, "see its log: club logs", fmt.Errorf("/metrics did not answer within %s", s.patience)
	case broken, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		cause, next = measure.Died, "see its log: club logs"
	case refused && (refusal.Code == http.StatusUnauthorized || refusal.Code == http.StatusForbidden):
		cause, next = measure.Refused, "give the server's key with --api-key"
	}
	return remedy.Attach(measure.FailureError{Cause: cause, Err: err}, "%s", next)
}
