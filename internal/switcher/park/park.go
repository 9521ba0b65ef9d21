// Package park moves an engine off its cards and back, from inside its container. club copies its
// own binary there as the helper, so that this needs neither root nor anything of the image but
// its C library.
package park

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
)

// Way is how an engine is parked. Every way ends with its container paused.
type Way string

// The ways.
const (
	// Pause is all that an engine without cards needs.
	Pause Way = "pause"
	// Checkpoint has the driver move all that one process has on its cards.
	Checkpoint Way = "checkpoint"
	// Sleep has the engine move its weights and drop its cache. A little stays on each card.
	Sleep Way = "sleep"
	// Both is quicker than Checkpoint, which then has only that little to move.
	Both = Sleep + "+" + Checkpoint
)

// parts lists what the way does, in the order of parking.
func (w Way) parts() (parts []Way) {
	for part := range strings.SplitSeq(string(w), "+") {
		parts = append(parts, Way(part))
	}
	return parts
}

// Uses reports whether the way is another, or has it as a part.
func (w Way) Uses(other Way) bool { return w == other || slices.Contains(w.parts(), other) }

// Program is where the helper lies in a container.
const Program = "/.club/club"

// Runner runs a command in the engine's container, and returns its output.
type Runner func(ctx context.Context, command ...string) ([]byte, error)

// PartError is the failure of one part of a way.
type PartError struct {
	Part Way    `json:"part"`
	Text string `json:"text"`
}

func (e *PartError) Error() string { return fmt.Sprintf("%s: %.300s", e.Part, e.Text) }

// Leave moves the engine off its cards.
func (w Way) Leave(ctx context.Context, run Runner) error { return w.ask(ctx, run, leaving) }

// Return brings it back, however far Leave or an earlier Return came.
func (w Way) Return(ctx context.Context, run Runner) error { return w.ask(ctx, run, returning) }

func (w Way) ask(ctx context.Context, run Runner, direction string) error {
	if w == Pause {
		return nil
	}
	output, err := run(ctx, Program, helperWord, direction, string(w))
	if err != nil {
		return err
	}
	// The driver's library may have printed lines of its own first.
	var answer report
	if err := json.Unmarshal(output[bytes.LastIndexByte(output, '\n')+1:], &answer); err != nil {
		return fmt.Errorf("read the answer of %s: %w", Program, err)
	}
	slog.Debug("parking helper", "direction", direction, "took", answer.Took)
	if answer.Failure != nil {
		return answer.Failure
	}
	return nil
}
