package measure

import (
	"errors"
	"fmt"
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

// Errorf returns a failure with this cause.
func (c Cause) Errorf(format string, args ...any) error {
	return FailureError{c, fmt.Errorf(format, args...)}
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

// Disconnected reports whether err is that of a connection that failed or broke off.
func Disconnected(err error) bool {
	_, broken := errors.AsType[net.Error](err)
	return broken || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
}

func classify(err error) error {
	refusal, refused := errors.AsType[*openai.StatusError](err)
	cause := BadReply
	switch {
	case Disconnected(err), engineDied.MatchString(err.Error()):
		cause = Died
	case tooLong.MatchString(err.Error()), refused && refusal.Code == http.StatusRequestEntityTooLarge:
		cause = ContextRefused
	case refused:
		cause = Refused
	}
	return FailureError{cause, err}
}
