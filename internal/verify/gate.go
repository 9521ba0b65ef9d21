// Package verify is the gate: eight checks that tell a working inference server
// from one that only looks healthy.
package verify

import (
	"context"
	"errors"
)

// Run puts the target through the gate.
func Run(_ context.Context, _ Target, _ func(Check)) Report { return Report{} }

// Probe proves that a server which once passed the gate works again.
func Probe(_ context.Context, _ Target) error { return errors.ErrUnsupported }
