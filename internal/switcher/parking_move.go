package switcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"club/internal/docker"
	"club/internal/switcher/park"
	"club/internal/switcher/state"
	"club/internal/topology"
)

func (op *operation) installHelper(ctx context.Context, id string) error {
	// This very binary, even after an upgrade has replaced it.
	program, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		return err
	}
	return op.Docker.CopyProgram(ctx, id, park.Program, program)
}

// move has the helper take an engine of some size off its cards, or back onto them.
func (op *operation) move(
	ctx context.Context, c server, size topology.Bytes, direction func(context.Context, park.Runner) error,
) error {
	// Several times what a card in a slow slot needs.
	limit := 30*time.Second + 3*time.Second*time.Duration(size/topology.GiB)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it hung for %s", limit))
	defer cancel()
	return op.whileAlive(ctx, c, func(ctx context.Context) error {
		return direction(ctx, func(ctx context.Context, command ...string) ([]byte, error) {
			return op.Docker.Exec(ctx, c.ID, command...)
		})
	})
}

// distrust keeps a way that has failed from being used again, unless something else is to blame.
func (op *operation) distrust(ctx context.Context, record state.Parking, cause error) {
	cardIsFull := strings.Contains(cause.Error(), "out of memory")
	if ctx.Err() != nil || cardIsFull || docker.IsDaemonError(cause) || !op.Docker.Answers(ctx) {
		return
	}
	way, how := record.Way, cause.Error()
	if failure, ok := errors.AsType[*park.PartError](cause); ok {
		way, how = failure.Part, failure.Text
	}
	op.warnUnsaved("which way has failed", op.State.AddDistrust(record.Setup, way, how))
	op.report.Note("parking by %s is off for this image and rig, until you switch with --retry-parking", way)
}
