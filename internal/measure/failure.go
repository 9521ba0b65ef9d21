package measure

import (
	"errors"
	"io"
	"net"
	"net/http"
	"regexp"
	"slices"

	"club/internal/openai"
)

// Cause names why a request gave no measurement.
type Cause string

// The causes of a Failure.
const (
	Died           Cause = "server-died"
	Hung           Cause = "server-hung"
	Restarted      Cause = "server-restarted"
	ContextRefused Cause = "context-refused"
	Refused        Cause = "refused"
	NoUsage        Cause = "no-usage"
	BadReply       Cause = "bad-reply"
)

// FailureError is a request that failed, and why.
type FailureError struct {
	Cause Cause
	Err   error
}

func (f FailureError) Error() string { return string(f.Cause) + ": " + f.Err.Error() }

func (f FailureError) Unwrap() error { return f.Err }

// CauseOf returns the cause of a failure, or "" for any other error.
func CauseOf(err error) Cause {
	failure, _ := errors.AsType[FailureError](err)
	return failure.Cause
}

// Fatal reports whether err leaves nothing more to learn from the server.
func Fatal(err error) bool {
	return slices.Contains([]Cause{Died, Hung, Restarted, NoUsage}, CauseOf(err))
}

var (
	tooLong    = regexp.MustCompile(`(?i)context (length|size|window)|max(imum)?[_ ]model[_ ]len|too (long|large)`)
	engineDied = regexp.MustCompile(`EngineDeadError|EngineCore encountered|ended without \[DONE\]`)
)

func classify(err error) error {
	refusal, refused := errors.AsType[*openai.StatusError](err)
	_, broken := errors.AsType[net.Error](err)
	cause := BadReply
	switch {
	case broken, errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF), engineDied.MatchString(err.Error()):
		cause = Died
	case tooLong.MatchString(err.Error()), refused && refusal.Code == http.StatusRequestEntityTooLarge:
		cause = ContextRefused
	case refused:
		cause = Refused
	}
	return FailureError{cause, err}
}
