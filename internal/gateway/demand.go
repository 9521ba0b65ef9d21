package gateway

import (
	"cmp"
	"time"

	"club/internal/switcher"
)

const (
	// coolDown is how long a variant that failed is not tried again for a request.
	coolDown = 10 * time.Minute
	// crashGrace is how long requests wait for Docker to restart an engine that has exited.
	crashGrace = 3 * time.Second
)

// demand decides what the waiting requests call for. It only decides.
type demand struct {
	onDemand bool
	idle     time.Duration

	// stay is how long the last launch took. The variant may keep the cards that
	// long against others, so at least half of the time goes to serving.
	stay time.Duration
	// worked is when the engine last did something, also for clients that go to it directly.
	worked, notBefore time.Time
	failures          map[string]failure
}

type failure struct {
	at  time.Time
	err error
}

func (d *demand) record(result outcome, now time.Time) {
	switch {
	case result.kind != launching && result.kind != waking:
		d.worked = now // a stop that failed is not tried again at once
	case result.err != nil:
		d.failures[result.variant] = failure{now, result.err}
	default:
		d.stay = result.took
		delete(d.failures, result.variant)
	}
}

// decide returns what to do, and the requests that it is no use keeping.
func (d *demand) decide(state doorState, now time.Time) (next action, refusals map[*waiter]error) {
	if state.seen.State == switcher.Starting || state.seen.Switch != nil {
		return action{}, nil
	}
	refusals = map[*waiter]error{}
	// The oldest request is served first, so that none starves.
	for _, w := range state.waiting {
		wanted, refusal := d.actionFor(w, state, now)
		if refusal != nil {
			refusals[w] = refusal
		} else if next.kind == nothing {
			next = wanted
		}
	}
	quiet := now.Sub(latest(state.since, state.used, d.worked))
	if state.inFlight > 0 {
		quiet = 0
	}
	switch {
	case now.Before(d.notBefore):
		next = action{}
	case state.open == nil:
	case next.kind == nothing && d.idle > 0 && quiet >= d.idle:
		next = action{kind: suspending}
	case now.Sub(state.since) < d.stay && quiet < max(d.stay/10, openInterval):
		next = action{} // its turn is not over, and it is still in use
	}
	return next, refusals
}

func (d *demand) actionFor(w *waiter, state doorState, now time.Time) (action, error) {
	seen := state.seen
	wanted := action{launching, w.variant}
	switch same := w.variant == "" || w.variant == seen.Variant; {
	case same && seen.State == switcher.Stopped && seen.Variant != "" && (d.idle > 0 || d.onDemand):
		wanted = action{waking, seen.Variant}
	case !same, d.onDemand && seen.State == switcher.Stopped:
	case now.Sub(state.since) < crashGrace:
		return action{}, nil
	default:
		return action{}, notServing(seen.Status)
	}
	if last, failed := d.failures[wanted.variant]; failed && now.Sub(last.at) < coolDown {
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

func latest(times ...time.Time) (last time.Time) {
	for _, t := range times {
		if t.After(last) {
			last = t
		}
	}
	return last
}
