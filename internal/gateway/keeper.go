package gateway

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/switcher"
)

// How often the slot is looked at, for what no switch announces.
const (
	openInterval = time.Second
	shutInterval = 200 * time.Millisecond
)

// keeper is the one goroutine that decides when to start, stop or restart an engine.
type keeper struct {
	*Gateway
	orders chan order
	done   chan outcome
	// lastError is why its last action failed, for the page.
	lastError atomic.Pointer[failure]

	acting   bool
	demand   demand
	watchdog watchdog
}

// order is the page's switch button.
type order struct {
	variant  string
	accepted chan bool
}

// action is something that is done to the slot.
type action struct {
	kind actionKind
	// variant is the one that is launched or woken, or "" for the last good one.
	variant string
}

type actionKind int

const (
	nothing actionKind = iota
	launching
	waking
	suspending
	restarting
)

type outcome struct {
	action
	took time.Duration
	err  error
}

func newKeeper(g *Gateway) *keeper {
	return &keeper{
		Gateway: g, orders: make(chan order), done: make(chan outcome),
		demand:   demand{onDemand: g.OnDemand, idle: g.Idle, failures: map[string]failure{}},
		watchdog: watchdog{patience: g.FreezeAfter},
	}
}

func (k *keeper) run(ctx context.Context) {
	for {
		interval := openInterval
		if state := k.door.state(); state.open == nil && len(state.waiting) > 0 {
			interval = shutInterval
		}
		select {
		case <-ctx.Done():
			if k.acting {
				<-k.done
			}
			return
		case o := <-k.orders:
			o.accepted <- !k.acting
			k.act(ctx, action{launching, o.variant})
		case result := <-k.done:
			k.conclude(result)
		case <-k.door.knock:
		case <-time.After(interval):
		}
		if k.refresh(ctx); !k.acting && ctx.Err() == nil {
			k.act(ctx, k.decide(ctx))
		}
	}
}

func (k *keeper) decide(ctx context.Context) action {
	state := k.door.state()
	if state.open != nil {
		switch k.watchdog.look(ctx, state) {
		case working:
			k.demand.worked = time.Now()
		case frozen:
			k.report.Warn("%s is frozen: it has had work and done none for %s", state.open.Variant, k.FreezeAfter)
			return action{kind: restarting}
		case beyondHelp:
			k.report.Warn("%s is frozen again after %d restarts, so it is left as it is; see: club logs", state.open.Variant, maxRestarts)
			k.door.giveUp(state.open)
		}
	}
	next, refusals := k.demand.decide(state, time.Now())
	for w, err := range refusals {
		k.door.turnAway(func(other *waiter) bool { return other == w }, err)
	}
	return next
}

func (k *keeper) act(ctx context.Context, a action) {
	if a.kind == nothing || k.acting {
		return
	}
	k.acting = true
	k.lastError.Store(nil)
	go func() {
		began, err := time.Now(), error(nil)
		switch a.kind {
		case launching:
			k.report.Note("switching to %s", cmp.Or(a.variant, "the last good variant"))
			err = k.slot.Launch(ctx, a.variant)
		case waking:
			err = k.slot.Wake(ctx)
		case suspending:
			err = k.slot.Suspend(ctx)
		case restarting:
			k.counters.restarts.Add(1)
			err = k.slot.Restart(ctx)
		}
		k.done <- outcome{a, time.Since(began), err}
	}()
}

func (k *keeper) conclude(result outcome) {
	k.acting = false
	k.report(progress.Done{})
	if result.err != nil {
		k.lastError.Store(&failure{time.Now(), result.err})
		k.report.Warn("%v %s", result.err, remedy.Of(result.err))
	}
	if errors.Is(result.err, switcher.ErrBusy) {
		k.demand.notBefore = time.Now().Add(openInterval) // another slot's switch holds the lock
	} else {
		k.demand.record(result, time.Now())
	}
}

// take reports whether the keeper has begun a switch to the variant.
func (k *keeper) take(ctx context.Context, variant string) bool {
	o := order{variant, make(chan bool, 1)}
	select {
	case k.orders <- o:
		return <-o.accepted
	case <-ctx.Done():
		return false
	}
}
