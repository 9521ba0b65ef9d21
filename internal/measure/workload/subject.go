// Package workload is what stress and soak share: it learns what a server can take,
// writes prompts that fit, and tells a failed request from a dead engine.
package workload

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"club/internal/engine/monitor"
	"club/internal/measure"
	"club/internal/openai"
	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/topology"
)

const (
	// Below this, an agent's tools alone would fill the context.
	minContext = 2048
	// maxContext keeps a prompt within tens of megabytes, whatever a server claims.
	maxContext     = 4 << 20
	assumedContext = 8192

	readTimeout = 15 * time.Second
)

// Subject is a server under load.
type Subject struct {
	Profile
	Server *measure.Server

	mu      sync.Mutex
	process monitor.Process
}

// New plans for a context of the given size or, with 0, for the served one.
func New(server *measure.Server, context int, report progress.Sink) (*Subject, error) {
	served := server.Context
	switch {
	case context == 0 && served <= 0:
		context = assumedContext
		report.Warn(
			"the server does not state its context, so %d tokens are assumed; give the real size with --context",
			context)
	case context == 0:
		context = served
	case served > 0 && context > served:
		err := fmt.Errorf("--context is %d, but the server takes %d tokens", context, served)
		return nil, remedy.Attach(err, "leave --context out")
	}
	if context < minContext || context > maxContext {
		err := fmt.Errorf("a context of %d tokens is outside the %d to %d that the prompts can be scaled to",
			context, minContext, maxContext)
		return nil, remedy.Attach(err, "serve a context in that range, or choose one with --context")
	}
	return &Subject{Profile: declared(server.Launch, context), Server: server}, nil
}

// Ask sends a request. If it fails, Ask finds out whether the engine has gone with it.
func (s *Subject) Ask(ctx context.Context, request openai.Request) (measure.Timing, error) {
	timing, err := s.Server.Time(ctx, request)
	failure, failed := errors.AsType[measure.FailureError](err)
	if !failed || failure.Cause == measure.Hung {
		return timing, err
	}
	gone := s.Alive(ctx)
	switch {
	case measure.CauseOf(gone) == measure.Restarted:
		return timing, gone
	case gone != nil:
		failure.Cause = measure.CauseOf(gone)
	case failure.Cause == measure.Died:
		failure.Cause = measure.BadReply
	}
	return timing, failure
}

// Alive returns a Fatal error unless the engine that was there at first still generates.
func (s *Subject) Alive(ctx context.Context) error {
	_, err := s.Server.Time(ctx, openai.Request{Messages: openai.UserSays("Say hello."), MaxTokens: 1})
	if _, restarted := s.CheckRestart(ctx); restarted != nil {
		return restarted
	}
	if refusal, ok := errors.AsType[*openai.StatusError](err); ok && refusal.Code >= http.StatusInternalServerError {
		return measure.Died.Errorf("%w", refusal)
	}
	if measure.Fatal(err) {
		return err
	}
	return nil
}

// CheckRestart returns an error if the engine has restarted since the first check.
// Else it returns the engine's drafts so far, which are zero if it does not count them.
func (s *Subject) CheckRestart(ctx context.Context) (openai.Speculation, error) {
	// One reading at a time, or a counter could seem to fall.
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()

	// What cannot be read is no error: a server that is down fails its requests.
	var containerStart time.Time
	if s.Server.Started != nil {
		if started, err := s.Server.Started(ctx); err == nil {
			containerStart = started
		}
	}
	reading, _ := monitor.Read(ctx, s.Server.Client, readTimeout)
	process, err := s.process.Update(reading, containerStart)
	if err != nil {
		return openai.Speculation{}, measure.Restarted.Errorf("%w", err)
	}
	s.process = process
	drafts, _ := reading.Speculation()
	return drafts, nil
}

// VRAM returns what is in use on the variant's cards, or on all cards if the server
// is not club's. It is 0 if that is not known.
func (s *Subject) VRAM(ctx context.Context) (used topology.Bytes) {
	_, cards := s.Server.Cards(ctx)
	for _, card := range cards {
		if !card.UnifiedMemory {
			used += card.Used
		}
	}
	return used
}

// Advice is the next step after a failure with the given cause.
func Advice(cause measure.Cause) string {
	switch cause {
	case measure.Died, measure.Hung, measure.Restarted:
		return "read the engine's log; for club's own server: club diagnose"
	case measure.ContextRefused:
		return "give the size that the server really takes with --context"
	case measure.NoUsage:
		return "use the engine's own address: a proxy may drop the token counts"
	}
	return "check the server with: club verify"
}
