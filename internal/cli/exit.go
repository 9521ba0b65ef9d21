package cli

import (
	"context"
	"errors"
	"fmt"

	"club/internal/switcher/state"
)

// The exit codes. An error that says nothing else is a refusal.
const (
	exitFailed      = 1 // a check or boot failed; what served before serves again
	exitRefused     = 2 // nothing was changed
	exitNotServing  = 3 // it failed, and what served before does not
	exitInterrupted = 130
)

// exitCode ends a command that has already shown why.
type exitCode int //nolint:errname // it reads as "return exitCode(…)"

func (code exitCode) Error() string { return fmt.Sprintf("exit %d", int(code)) }

func failedUnless(ok bool) error {
	if ok {
		return nil
	}
	return exitCode(exitFailed)
}

// exitFor gives the exit code of a switch that ended with err.
func exitFor(outcome state.Outcome, err error) error {
	switch {
	case err == nil:
		return nil
	case outcome == state.Refused:
		return exitCode(exitRefused)
	case outcome == state.RolledBack:
		return exitCode(exitFailed)
	}
	return exitCode(exitNotServing)
}

func (a *app) finish(ctx context.Context, err error) int {
	code, shown := errors.AsType[exitCode](err)
	switch {
	case err == nil || shown:
	case ctx.Err() != nil:
		a.ui.Error(errInterrupted)
		code = exitInterrupted
	default:
		a.ui.Error(err)
		code = exitRefused
	}
	// A switch that has lost its terminal still exits by what became of the server.
	if err := a.ui.Close(); err != nil && code == 0 && !a.signals.shielded.Load() {
		a.ui.Error(fmt.Errorf("write the result: %w", err))
		code = exitFailed
	}
	return int(code)
}
