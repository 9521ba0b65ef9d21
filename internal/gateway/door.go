package gateway

import (
	"context"
	"slices"
	"sync"
	"time"

	"club/internal/switcher"
)

// door lets requests through to a verified engine, and keeps the rest waiting.
type door struct {
	limits Limits
	// knock wakes the keeper when a request begins to wait.
	knock chan struct{}

	mu sync.Mutex
	doorState
	// last outlives a hold, so that its connections can be used again.
	last *upstream
	// epoch counts what makes a look at the slot stale.
	epoch, holds int
	waitingBytes int64
	// hopeless is a run that the watchdog has given up on.
	hopeless string
	closed   bool
}

// doorState is what the keeper decides on.
type doorState struct {
	seen switcher.Backend
	// open is nil while requests must wait.
	open *upstream
	// since is when it last opened or shut, and used when a request last ended.
	since, used time.Time
	waiting     []*waiter

	inFlight      int
	inFlightBytes int64
}

// waiter is one request.
type waiter struct {
	// variant is the one that it asks for, or "" for whatever runs.
	variant string
	size    int64
	answer  chan admission
}

type admission struct {
	upstream *upstream
	err      error
}

func newDoor(limits Limits) *door { return &door{limits: limits, knock: make(chan struct{}, 1)} }

func (d *door) state() doorState {
	d.mu.Lock()
	defer d.mu.Unlock()
	state := d.doorState
	state.waiting = slices.Clone(state.waiting)
	return state
}

// engines returns the upstream that is open, and the one that last was.
func (d *door) engines() (open, last *upstream) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.open, d.last
}

// enter returns once a request may go through. It must then leave.
func (d *door) enter(ctx context.Context, variant string, size int64, deadline time.Time) (*upstream, error) {
	w, admitted := d.arrive(variant, size)
	if w == nil {
		return admitted.upstream, admitted.err
	}
	timer := time.NewTimer(time.Until(deadline))
	defer timer.Stop()
	select {
	case admitted = <-w.answer:
		return admitted.upstream, admitted.err
	case <-timer.C:
	case <-ctx.Done():
	}
	// It may have been admitted at this very moment, which then stands.
	d.turnAway(func(other *waiter) bool { return other == w }, unavailable("wait_timeout", "no verified engine was ready within %s", d.limits.Wait))
	admitted = <-w.answer
	return admitted.upstream, admitted.err
}

func (d *door) arrive(variant string, size int64) (*waiter, admission) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.suits(variant):
		return nil, d.admit(size)
	case d.closed:
		return nil, admission{err: errShuttingDown}
	case len(d.waiting) >= d.limits.Waiting || d.waitingBytes+size > d.limits.WaitingBytes:
		return nil, admission{err: unavailable("queue_full", "too many requests are waiting for the engine")}
	}
	w := &waiter{variant: variant, size: size, answer: make(chan admission, 1)}
	d.waiting, d.waitingBytes = append(d.waiting, w), d.waitingBytes+size
	select {
	case d.knock <- struct{}{}:
	default:
	}
	return w, admission{}
}

func (d *door) suits(variant string) bool {
	return d.open != nil && (variant == "" || variant == d.open.Variant)
}

func (d *door) admit(size int64) admission {
	d.inFlight, d.inFlightBytes = d.inFlight+1, d.inFlightBytes+size
	return admission{upstream: d.open}
}

func (d *door) leave(size int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.inFlight, d.inFlightBytes, d.used = d.inFlight-1, d.inFlightBytes-size, time.Now()
}

// turnAway answers the waiting requests that match with an error.
func (d *door) turnAway(matches func(*waiter) bool, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.answer(matches, func(*waiter) admission { return admission{err: err} })
}

func (d *door) answer(matches func(*waiter) bool, with func(*waiter) admission) {
	d.waiting = slices.DeleteFunc(d.waiting, func(w *waiter) bool {
		if !matches(w) {
			return false
		}
		d.waitingBytes -= w.size
		w.answer <- with(w)
		return true
	})
}

// hold counts the switches at work. Requests wait from the first, until a look
// that began after the last.
func (d *door) hold(change int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.holds += change
	d.shut()
}

// distrust has an engine looked at again before it gets another request.
func (d *door) distrust(u *upstream) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open == u {
		d.shut()
	}
}

// giveUp keeps requests from an engine until it is restarted or replaced.
func (d *door) giveUp(u *upstream) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.hopeless = u.Run
	d.shut()
}

func (d *door) shut() {
	d.epoch++
	d.seen.State = switcher.Starting
	d.set(nil)
}

func (d *door) set(open *upstream) {
	if d.open != open {
		d.open, d.since = open, time.Now()
	}
}

func (d *door) beforeLook() (trusted string, epoch int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open != nil {
		trusted = d.open.Run
	}
	return trusted, d.epoch
}

func (d *door) afterLook(seen switcher.Backend, epoch int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if epoch != d.epoch {
		return
	}
	if d.seen = seen; d.holds > 0 {
		d.seen.State = switcher.Starting
	} else if seen.State == switcher.Serving && seen.Run == d.hopeless {
		d.seen.State, d.seen.Detail, d.seen.Next = switcher.Failed, "it keeps freezing", seen.Slot.Command("up", "--restart")
	}
	if d.seen.State != switcher.Serving {
		d.set(nil)
		return
	}
	if d.last == nil || d.last.Run != seen.Run {
		d.last.retire()
		d.last = newUpstream(seen, d)
	}
	d.set(d.last)
	// All at once, so that the next switch cannot overtake those who waited for this one.
	d.answer(func(w *waiter) bool { return d.suits(w.variant) }, func(w *waiter) admission { return d.admit(w.size) })
}

func (d *door) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = true
	d.answer(everyone, func(*waiter) admission { return admission{err: errShuttingDown} })
}

func everyone(*waiter) bool { return true }
