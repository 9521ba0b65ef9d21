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
func (s *Switcher) start(ctx context.Context, id string) (server, error) {
	if err := s.Docker.Start(context.WithoutCancel(ctx), id); err != nil {
		return server{}, err
	}
	return s.inspect(ctx, id)
}

// whileAlive runs work, and ends it the moment the container exits.
func (s *Switcher) whileAlive(ctx context.Context, c server, work func(context.Context) error) error {
	alive, cancel := context.WithCancelCause(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		if err := s.Docker.AwaitExit(alive, c.ID); err != nil {
			cancel(err)
		} else if now, err := s.Docker.Inspect(alive, c.ID); err != nil {
			cancel(errExited)
		} else {
			cancel(fmt.Errorf("%w with code %d", errExited, now.ExitCode))
		}
	})
	err := work(alive)
	if cause := context.Cause(alive); err != nil && cause != nil {
		err = cause
	}
	cancel(nil)
	watcher.Wait()
	return err
}

// awaitReady follows a boot until the engine takes requests.
func (s *Switcher) awaitReady(ctx context.Context, c server) error {
	return s.whileAlive(ctx, c, func(ctx context.Context) error {
		ctx, timeOut := context.WithTimeoutCause(ctx, s.ReadyTimeout, remedy.Attach(
			fmt.Errorf("%w: not ready after %s", errStalled, s.ReadyTimeout), "if it only needs longer, raise READY_TIMEOUT"))
		defer timeOut()
		ctx, cancel := context.WithCancelCause(ctx)
		var follower sync.WaitGroup
		defer follower.Wait()
		defer cancel(nil)
		follower.Go(func() { s.followBoot(ctx, c, cancel) })
		return poll(ctx, func() bool { return healthy(ctx, c.url()) })
	})
}

// followBoot reports each phase, and calls stall if one goes silent for longer
// than it ever should.
func (s *Switcher) followBoot(ctx context.Context, c server, stall context.CancelCauseFunc) {
	silence := time.AfterFunc(math.MaxInt64, func() {})
	defer func() { silence.Stop() }()
	// A log that cannot be read costs only the display.
	_ = s.eachLogLine(ctx, c, docker.LogOptions{Follow: true, LastRun: true}, func(line string) {
		silence.Stop()
		phase, found := c.engine().Phase(line)
		if !found {
			return
		}
		s.Report(progress.Detail(phase.Name))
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
	return err == nil && client.Healthy(ctx)
}
