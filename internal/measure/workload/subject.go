// Package workload is what stress and soak share: it learns what a server can take,
// writes prompts that fit, and tells a failed request from a dead engine.
package workload

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"club/internal/measure"
	"club/internal/openai"
	"club/internal/progress"
	"club/internal/remedy"
)

const (
	// Below this, an agent's tools alone would fill the context.
	minContext = 2048
	// maxContext keeps a prompt within tens of megabytes, whatever a server claims.
	maxContext     = 4 << 20
	assumedContext = 8192
)

// Subject is a server under load.
type Subject struct {
	Profile
	Server *measure.Server

	mu   sync.Mutex
	last vitals
}

// New plans for a context of the given size or, with 0, for the served one.
func New(server *measure.Server, context int, report progress.Sink) (*Subject, error) {
	served := server.Context
	switch {
	case context == 0 && served <= 0:
		context = assumedContext
		report.Warn("the server does not state its context, so %d tokens are assumed; give the real size with --context", context)
	case context == 0:
		context = served
	case served > 0 && context > served:
		return nil, remedy.Attach(fmt.Errorf("--context is %d, but the server takes %d tokens", context, served), "leave --context out")
	}
	if context < minContext || context > maxContext {
		err := fmt.Errorf("a context of %d tokens is outside the %d to %d that the prompts can be scaled to", context, minContext, maxContext)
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
	if gone := s.Alive(ctx); measure.CauseOf(gone) == Restarted {
		return timing, gone
	} else if gone != nil {
		failure.Cause = measure.CauseOf(gone)
	} else if failure.Cause == measure.Died {
		failure.Cause = measure.BadReply
	}
	return timing, failure
}

// Alive returns a Fatal error unless the engine that was there at first still generates.
func (s *Subject) Alive(ctx context.Context) error {
	_, err := s.Server.Time(ctx, openai.Request{Messages: UserSays("Say hello."), MaxTokens: 1})
	if _, restarted := s.Look(ctx); restarted != nil {
		return restarted
	}
	if refusal, ok := errors.AsType[*openai.StatusError](err); ok && refusal.Code >= http.StatusInternalServerError {
		return measure.FailureError{Cause: measure.Died, Err: refusal}
	}
	if Fatal(err) {
		return err
	}
	return nil
}

// Fatal reports whether err leaves nothing more to learn from the server.
func Fatal(err error) bool {
	switch measure.CauseOf(err) {
	case measure.Died, measure.Hung, measure.NoUsage, Restarted:
		return true
	}
	return false
}

// Advice is the next step after a failure with the given cause.
func Advice(cause measure.Cause) string {
	switch cause {
	case measure.Died, measure.Hung, Restarted:
		return "read the engine's log; for club's own server: club diagnose"
	case measure.ContextRefused:
		return "give the size that the server really takes with --context"
	case measure.NoUsage:
		return "use the engine's own address: a proxy may drop the token counts"
	}
	return "check the server with: club verify"
}
