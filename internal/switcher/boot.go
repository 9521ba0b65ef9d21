package switcher

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"club/internal/docker"
	"club/internal/openai"
	"club/internal/progress"
	"club/internal/remedy"
)

// errExited is wrapped when an engine stops by itself.
var errExited = errors.New("the engine exited")

// errStalled is wrapped when a boot makes no more progress.
var errStalled = errors.New("the boot stalled")

// start starts a container unless it runs, and returns it as it then is.
func (op *operation) start(ctx context.Context, id string) (server, error) {
	if err := op.Docker.Start(context.WithoutCancel(ctx), id); err != nil {
		return server{}, err
	}
	return op.inspect(ctx, id)
}

// whileAlive runs work, and ends it the moment the container exits.
func (s *Switcher) whileAlive(ctx context.Context, c server, work func(context.Context) error) error {
	alive, cancel := context.WithCancelCause(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { cancel(s.awaitExit(alive, c.ID)) })
	err := work(alive)
	if cause := context.Cause(alive); err != nil && cause != nil {
		err = cause
	}
	cancel(nil)
	watcher.Wait()
	return err
}

// awaitExit always returns an error: errExited, or why it can wait no longer.
func (s *Switcher) awaitExit(ctx context.Context, id string) error {
	if err := s.Docker.AwaitExit(ctx, id); err != nil {
		return err
	}
	exited, err := s.Docker.Inspect(ctx, id)
	if err != nil {
		return errExited
	}
	return fmt.Errorf("%w with code %d", errExited, exited.ExitCode)
}

// awaitReady follows a boot until the engine takes requests.
func (op *operation) awaitReady(ctx context.Context, c server) error {
	return op.whileAlive(ctx, c, func(ctx context.Context) error {
		tooSlow := fmt.Errorf("%w: not ready after %s", errStalled, op.bootTimeout)
		tooSlow = remedy.Attach(tooSlow, "if it only needs longer, raise READY_TIMEOUT")
		ctx, stopTimer := context.WithTimeoutCause(ctx, op.bootTimeout, tooSlow)
		defer stopTimer()
		ctx, cancel := context.WithCancelCause(ctx)
		var follower sync.WaitGroup
		defer follower.Wait()
		defer cancel(nil)
		follower.Go(func() { op.followBoot(ctx, c, cancel) })
		return poll(ctx, func() bool { return healthy(ctx, c.url()) })
	})
}

// followBoot reports each phase, and calls stall if one goes silent for longer
// than it ever should.
func (op *operation) followBoot(ctx context.Context, c server, stall context.CancelCauseFunc) {
	silence := time.AfterFunc(math.MaxInt64, func() {})
	defer func() { silence.Stop() }()
	if first := c.engine().FirstPhase; first != "" {
		op.report(progress.Detail(first))
	}
	// A log that cannot be read costs only the display.
	_ = op.eachLogLine(ctx, c, docker.LogOptions{Follow: true, LastRun: true}, func(line string) {
		silence.Stop()
		phase, found := c.engine().Phase(line)
		if !found {
			return
		}
		op.report(progress.Detail(phase.Name))
		if phase.MaxSilence > 0 {
			silence = time.AfterFunc(phase.MaxSilence, func() {
				stall(fmt.Errorf("%w: nothing for %s while %s", errStalled, phase.MaxSilence, phase.Name))
			})
		}
	})
}

// healthTimeout bounds one look at an engine's health.
const healthTimeout = 3 * time.Second

func healthy(ctx context.Context, url string) bool {
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	client, err := openai.New(url, "")
	return err == nil && client.WithoutProxy().Healthy(ctx)
}
