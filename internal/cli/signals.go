package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"club/internal/progress"
)

var errInterrupted = errors.New("interrupted")

// signals turns Ctrl-C and SIGTERM into a cancelled context. A second one ends
// the process, unless it is shielded.
type signals struct {
	report   progress.Sink
	shielded atomic.Bool
}

func (s *signals) watch(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(ctx)
	received := make(chan os.Signal, 1)
	signal.Notify(received, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-received
		cancel(errInterrupted)
		for range received {
			if !s.shielded.Load() {
				os.Exit(exitInterrupted)
			}
			s.report.Note("still putting things back as they were; please let that finish")
		}
	}()
	return ctx
}

// shield keeps the process alive through a closed terminal and a second
// Ctrl-C, so that a switch always reaches one of its ends.
func (s *signals) shield() {
	s.shielded.Store(true)
	signal.Ignore(syscall.SIGHUP, syscall.SIGPIPE, syscall.SIGTTOU)
}
