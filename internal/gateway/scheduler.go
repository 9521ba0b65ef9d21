package gateway

import (
	"cmp"
	"errors"
	"time"

	"club/internal/launch"
	"club/internal/switcher"
)

const (
	// crashGrace is how long requests wait for Docker to restart an engine that has exited.
	crashGrace = 3 * time.Second
	// silenceGrace is how long they wait for a switch that does not answer.
	silenceGrace = 30 * time.Second
)

// action is something that is done to a slot.
type action struct {
	kind actionKind
	slot launch.Slot
	// variant is the one that is to serve by it, or "" for the last good one.
	variant string
}

type actionKind string

const (
	nothing    actionKind = ""
	launching  actionKind = "launch"
	waking     actionKind = "wake"
	mending    actionKind = "mend"
	restarting actionKind = "restart"
	// resting and evicting park or stop a variant, and clearing removes one that sleeps on the cards.
	resting  actionKind = "rest"
	evicting actionKind = "evict"
	clearing actionKind = "clear"
)

type outcome struct {
	action
	fingerprint string
	took        time.Duration
	// refused is whether it ended before anything was changed.
	refused bool
	err     error
}

// scene is all that one decision rests on.
type scene struct {
	queueState
	tenants    []launch.Tenant
	candidates map[string]candidate
	acting     action
	now        time.Time
}

// scheduler decides what the waiting requests call for. It only decides.
type scheduler struct {
	Options
	// turns holds how long each slot's last start took. Its variant may keep the cards that
	// long against others, so at least half of the time goes to serving.
	turns map[launch.Slot]time.Duration
	// rested holds when each was last to rest, so that a stop that failed is not tried again at once.
	rested    map[launch.Slot]time.Time
	failures  failures
	notBefore time.Time
	// roomFor is the variant that others were last evicted for.
	roomFor string
}

func newScheduler(options Options) scheduler {
	return scheduler{
		Options: options, failures: failures{},
		turns: map[launch.Slot]time.Duration{}, rested: map[launch.Slot]time.Time{},
	}
}

func (s *scheduler) record(result outcome, now time.Time) {
	switch {
	case errors.Is(result.err, switcher.ErrBusy):
		s.notBefore = now.Add(refreshInterval)
	case result.kind == restarting: // the watchdog counts these
	case result.kind == resting:
		s.rested[result.slot] = now
	case result.err != nil:
		s.failures.add(result, s.mayRepeat(result), now)
	case result.kind == evicting || result.kind == clearing:
		s.roomFor = result.variant
	default:
		s.turns[result.slot], s.roomFor = result.took, ""
		delete(s.failures, result.variant)
	}
}

// mayRepeat reports whether a failure cost nothing, and comes again only if a client asks.
func (s *scheduler) mayRepeat(failed outcome) bool {
	madeRoom := s.roomFor != "" && s.roomFor == failed.variant
	return failed.refused && !madeRoom && failed.kind != mending && !errors.Is(failed.err, switcher.ErrCancelled)
}

// decide returns what to do, and the requests that it is no use keeping.
func (s *scheduler) decide(sc scene) (next action, refusals map[*request]error) {
	s.failures.forgetMended(sc)
	refusals = map[*request]error{}
	var needs []action
	// The oldest request is served first, so that none starves.
	for _, r := range sc.waiting {
		need, refusal := s.actionFor(r, sc)
		if refusal != nil {
			refusals[r] = refusal
		}
		needs = append(needs, need)
	}
	for _, l := range sc.lanes {
		if l.backend.Switch != nil {
			return action{}, refusals // it has the lock
		}
		needs = append(needs, s.upkeep(l, sc.now))
	}
	if sc.now.Before(s.notBefore) {
		return action{}, refusals
	}
	return cmp.Or(needs...), refusals
}

// upkeep is what a slot needs, whoever waits.
func (s *scheduler) upkeep(l laneState, now time.Time) action {
	idle := l.idle.Or(s.Idle)
	switch {
	case l.frozen:
		return action{kind: restarting, slot: l.slot}
	case s.mends(l) && s.failures.refusal(l.variant(), now) == nil:
		return action{mending, l.slot, l.variant()}
	case l.serving != nil && idle > 0 && l.quiet(now) >= idle && now.Sub(s.rested[l.slot]) >= idle:
		return action{kind: resting, slot: l.slot}
	}
	return action{}
}

// mends reports whether the gateway recovers a slot. A switch that is cut off under
// its eyes is for whoever began it to look into, unless the gateway makes the switches.
// Nobody wants a trial to stay.
func (o *Options) mends(l laneState) bool {
	return l.backend.Abandoned || l.backend.Broken && (o.OnDemand || !l.wasSound)
}

// wakes reports whether a request brings back a slot's variant that is stopped.
func (o *Options) wakes(l laneState) bool {
	rests := o.Idle > 0 || l.idle.Or(0) > 0
	return l.backend.State == switcher.Stopped && l.variant() != "" && (rests || o.OnDemand)
}

func (s *scheduler) actionFor(r *request, sc scene) (action, error) {
	if silent := sc.lanes[0].silentSince; !silent.IsZero() && sc.now.Sub(silent) > silenceGrace {
		return action{}, unavailable("not_serving",
			"a switch has stopped answering, as after Ctrl-Z; in its terminal, type fg")
	}
	l, found := sc.laneFor(r.want)
	switch {
	case !found:
		return s.start(sc, r.variant)
	case l.isChanging() || l.slot == sc.acting.slot || l.serving != nil:
		return action{}, nil
	case s.wakes(l) || s.mends(l):
		return s.wake(sc, l)
	case s.OnDemand && l.backend.State == switcher.Stopped && l.slot == s.Main:
		return action{launching, l.slot, ""}.unless(s.failures.refusal("", sc.now))
	case sc.now.Sub(l.since) < crashGrace, !l.seen.IsZero() && l.seen.Before(r.arrived):
		return action{}, nil
	}
	return action{}, notServing(l.backend.Status)
}

func (a action) unless(refusal error) (action, error) {
	if refusal != nil {
		return action{}, refusal
	}
	return a, nil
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
