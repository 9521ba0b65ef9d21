package gateway

import (
	"cmp"
	"slices"
	"time"

	"club/internal/switcher"
)

const (
	// coolDown is how long a variant that failed is not tried again for a request.
	coolDown = 10 * time.Minute
	// crashGrace is how long requests wait for Docker to restart an engine that has exited.
	crashGrace = 3 * time.Second
)

// scheduler decides what the waiting requests call for. It only decides.
type scheduler struct {
	onDemand bool
	idle     time.Duration

	// turn is how long the last launch took. The variant may keep the cards that
	// long against others, so at least half of the time goes to serving.
	turn time.Duration
	// worked is when the engine last did something, also for clients that go to it directly.
	worked, notBefore time.Time
	failures          map[string]failure
}

type failure struct {
	at  time.Time
	err error
}

func (s *scheduler) record(result outcome, now time.Time) {
	switch {
	case result.kind != launching && result.kind != waking:
		s.worked = now // a stop that failed is not tried again at once
	case result.err != nil:
		s.failures[result.variant] = failure{now, result.err}
	default:
		s.turn = result.took
		delete(s.failures, result.variant)
	}
}

// decide returns what to do, and the requests that it is no use keeping.
func (s *scheduler) decide(state queueState, now time.Time) (next action, refusals map[*request]error) {
	if state.backend.State == switcher.Starting || state.backend.Switch != nil {
		return action{}, nil
	}
	refusals = map[*request]error{}
	// The oldest request is served first, so that none starves.
	for _, r := range state.waiting {
		wanted, refusal := s.actionFor(r, state, now)
		if refusal != nil {
			refusals[r] = refusal
		} else if next.kind == nothing {
			next = wanted
		}
	}
	quiet := now.Sub(slices.MaxFunc([]time.Time{state.since, state.used, s.worked}, time.Time.Compare))
	if state.inFlight > 0 {
		quiet = 0
	}
	switch {
	case now.Before(s.notBefore):
		next = action{}
	case state.serving == nil:
	case next.kind == nothing && s.idle > 0 && quiet >= s.idle:
		next = action{kind: suspending}
	case now.Sub(state.since) < s.turn && quiet < max(s.turn/10, refreshInterval):
		next = action{} // its turn is not over, and it is still in use
	}
	return next, refusals
}

func (s *scheduler) actionFor(r *request, state queueState, now time.Time) (action, error) {
	backend := state.backend
	wanted := action{launching, r.variant}
	same := r.variant == "" || r.variant == backend.Variant
	switch {
	case same && backend.State == switcher.Stopped && backend.Variant != "" && (s.idle > 0 || s.onDemand):
		wanted = action{waking, backend.Variant}
	case !same, s.onDemand && backend.State == switcher.Stopped:
	case now.Sub(state.since) < crashGrace:
		return action{}, nil
	default:
		return action{}, notServing(backend.Status)
	}
	if last, failed := s.failures[wanted.variant]; failed && now.Sub(last.at) < coolDown {
		return action{}, unavailable("variant_failed", "%s failed to start, and is not tried again for %s: %v",
			cmp.Or(wanted.variant, "the variant"), (coolDown - now.Sub(last.at)).Round(time.Second), last.err)
	}
	return wanted, nil
}

func notServing(status switcher.Status) error {
	message := "no variant is running"
	if status.Variant != "" {
		message = status.Variant + " is not serving (" + string(status.State) + ")"
	}
	if status.Detail != "" {
		message += ": " + status.Detail
	}
	return unavailable("not_serving", "%s; on its machine, run: %s", message, cmp.Or(status.Next, "club status"))
}
