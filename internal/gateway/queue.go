package gateway

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"club/internal/switcher"
)

// queue lets requests through to a verified engine, and keeps the rest waiting.
type queue struct {
	limits Limits
	// arrivals wakes the supervisor when a request begins to wait.
	arrivals chan struct{}

	mu sync.Mutex
	queueState
	// last outlives a hold, so that its connections can be used again.
	last *upstream
	// epoch counts the events after which a refresh that had begun is out of date.
	epoch, holds int
	waitingBytes int64
	// frozenRun is a run of an engine that keeps freezing, and gets no more requests.
	frozenRun string
	// idle, if somebody waits for it, is closed when no request is in flight.
	idle   chan struct{}
	closed bool
}

// queueState is what the supervisor decides on.
type queueState struct {
	backend switcher.Backend
	// serving is nil while requests must wait.
	serving *upstream
	// since is when serving last changed, and used when a request last ended.
	since, used time.Time
	waiting     []*request

	inFlight      int
	inFlightBytes int64
}

// request is one that waits.
type request struct {
	// variant is the one that it asks for, or "" for whatever runs.
	variant string
	size    int64
	answer  chan admission
}

type admission struct {
	upstream *upstream
	err      error
}

func (q *queue) state() queueState {
	q.mu.Lock()
	defer q.mu.Unlock()
	state := q.queueState
	state.waiting = slices.Clone(state.waiting)
	return state
}

// upstreams returns the one that is serving, and the one that last was.
func (q *queue) upstreams() (serving, last *upstream) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.serving, q.last
}

// enter returns once a request may go through. It must then leave.
func (q *queue) enter(ctx context.Context, variant string, size int64, deadline time.Time) (*upstream, error) {
	waiting, admitted := q.admitOrEnqueue(variant, size)
	if waiting == nil {
		return admitted.upstream, admitted.err
	}
	select {
	case admitted = <-waiting.answer:
		return admitted.upstream, admitted.err
	case <-time.After(time.Until(deadline)):
	case <-ctx.Done():
	}
	// It may have been admitted at this very moment, which then stands.
	q.refuse(waiting, unavailable("wait_timeout", "no verified engine was ready within %s", q.limits.Wait))
	admitted = <-waiting.answer
	return admitted.upstream, admitted.err
}

func (q *queue) admitOrEnqueue(variant string, size int64) (*request, admission) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.serves(variant):
		return nil, q.admit(size)
	case q.closed:
		return nil, admission{err: errShuttingDown}
	case len(q.waiting) >= q.limits.Waiting || q.waitingBytes+size > q.limits.WaitingBytes:
		return nil, admission{err: unavailable("queue_full", "too many requests are waiting for the engine")}
	}
	r := &request{variant: variant, size: size, answer: make(chan admission, 1)}
	q.waiting, q.waitingBytes = append(q.waiting, r), q.waitingBytes+size
	select {
	case q.arrivals <- struct{}{}:
	default:
	}
	return r, admission{}
}

func (q *queue) serves(variant string) bool {
	return q.serving != nil && (variant == "" || variant == q.serving.Variant)
}

func (q *queue) admit(size int64) admission {
	q.inFlight, q.inFlightBytes = q.inFlight+1, q.inFlightBytes+size
	return admission{upstream: q.serving}
}

func (q *queue) leave(size int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.inFlight, q.inFlightBytes, q.used = q.inFlight-1, q.inFlightBytes-size, time.Now()
	q.signalIdle()
}

// drained returns a channel that is closed once no request is in flight.
func (q *queue) drained() <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.idle == nil {
		q.idle = make(chan struct{})
	}
	idle := q.idle
	q.signalIdle()
	return idle
}

func (q *queue) signalIdle() {
	if q.idle != nil && q.inFlight == 0 {
		close(q.idle)
		q.idle = nil
	}
}

// refuse answers a request with an error, if it still waits.
func (q *queue) refuse(r *request, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.dequeue(r, admission{err: err})
}

func (q *queue) dequeue(r *request, answer admission) {
	if i := slices.Index(q.waiting, r); i >= 0 {
		q.waiting, q.waitingBytes = slices.Delete(q.waiting, i, i+1), q.waitingBytes-r.size
		r.answer <- answer
	}
}

// hold counts the switches at work. Requests wait from the first, until a refresh
// that began after the last.
func (q *queue) hold(change int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.holds += change
	q.pause()
}

// recheck keeps requests from an engine until the next refresh.
func (q *queue) recheck(u *upstream) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.serving == u {
		q.pause()
	}
}

// giveUp keeps requests from an engine until it is restarted or replaced.
func (q *queue) giveUp(u *upstream) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.frozenRun = u.Run
	q.pause()
}

func (q *queue) pause() {
	q.epoch++
	q.backend.State = switcher.Starting
	q.setServing(nil)
}

func (q *queue) setServing(u *upstream) {
	if q.serving != u {
		q.serving, q.since = u, time.Now()
		slog.Debug("gateway queue", "variant", q.backend.Variant, "state", q.backend.State, "waiting", len(q.waiting))
	}
}

// beginRefresh returns the run that is serving, which needs no new proof, and the epoch for endRefresh.
func (q *queue) beginRefresh() (trusted string, epoch int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.serving != nil {
		trusted = q.serving.Run
	}
	return trusted, q.epoch
}

func (q *queue) endRefresh(backend switcher.Backend, epoch int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case epoch != q.epoch:
		return
	case q.holds > 0:
		backend.State = switcher.Starting
	case backend.State == switcher.Serving && backend.Run == q.frozenRun:
		backend.State, backend.Detail = switcher.Failed, "it keeps freezing"
		backend.Next = backend.Slot.Command("up", "--restart")
	case backend.State == switcher.Serving:
		if err := q.connect(backend); err != nil {
			backend.State, backend.Detail = switcher.Failed, err.Error()
		}
	}
	q.backend = backend
	if backend.State != switcher.Serving {
		q.setServing(nil)
		return
	}
	q.setServing(q.last)
	// All at once, so that the next switch cannot overtake those who waited for this one.
	for _, r := range slices.Clone(q.waiting) {
		if q.serves(r.variant) {
			q.dequeue(r, q.admit(r.size))
		}
	}
}

// connect makes last the upstream of the backend's run.
func (q *queue) connect(backend switcher.Backend) error {
	if q.last != nil && q.last.Run == backend.Run {
		return nil
	}
	next, err := newUpstream(backend, q)
	if err != nil {
		return err
	}
	if q.last != nil {
		q.last.transport.CloseIdleConnections()
	}
	q.last = next
	return nil
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	for _, r := range slices.Clone(q.waiting) {
		q.dequeue(r, admission{err: errShuttingDown})
	}
}
