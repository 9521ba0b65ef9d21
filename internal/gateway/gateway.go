// Package gateway is the stable endpoint: a reverse proxy that lets requests
// through only to a verified engine, and keeps them waiting through a switch.
package gateway

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"club/internal/launch"
	"club/internal/progress"
	"club/internal/switcher"
	"club/internal/switcher/state"
	"club/internal/topology"
)

// Slot is what the gateway stands in front of.
type Slot interface {
	Attach(ctx context.Context, front switcher.Gateway) error
	Backend(ctx context.Context, trusted string) (switcher.Backend, error)
	// Launch switches to a variant, or with no name to the last good one.
	Launch(ctx context.Context, variant string) error
	Suspend(ctx context.Context) error
	Wake(ctx context.Context) error
	Restart(ctx context.Context) error
	Survey(ctx context.Context) (Survey, error)
	History(limit int) []state.Switch
}

// Survey is the rig, and what it can run.
type Survey struct {
	Rig    topology.Rig
	Offers []launch.Offer
}

// Options are the gateway's settings. DefaultOptions fills in the limits.
type Options struct {
	// APIKey, if set, is asked of every client.
	APIKey   string
	OnDemand bool
	// Idle, if set, is how long an unused variant keeps the cards.
	Idle time.Duration
	// FreezeAfter is how long an engine with work to do may stand still.
	FreezeAfter time.Duration
	Limits      Limits
}

// Limits bound what waits, and the size of one request.
type Limits struct {
	Wait                       time.Duration
	Waiting                    int
	WaitingBytes, RequestBytes int64
}

// DefaultOptions leave room for a cold boot that fails, and its rollback.
var DefaultOptions = Options{
	FreezeAfter: 3 * time.Minute,
	Limits:      Limits{Wait: 15 * time.Minute, Waiting: 1024, WaitingBytes: 256 << 20, RequestBytes: 64 << 20},
}

// shutdownGrace is what requests in flight get when the gateway is stopped.
const shutdownGrace = 30 * time.Second

// Gateway serves one slot.
type Gateway struct {
	Options
	slot   Slot
	report progress.Sink

	door     *door
	keeper   *keeper
	surveys  surveyCache
	charts   charts
	counters counters
}

// New returns a gateway that has not begun to serve.
func New(slot Slot, options Options, report progress.Sink) *Gateway {
	g := &Gateway{Options: options, slot: slot, report: report, door: newDoor(options.Limits), surveys: surveyCache{slot: slot}}
	g.keeper = newKeeper(g)
	return g
}

// Serve answers on the listener until ctx ends. It calls ready once it does.
// A switch of its own that is in progress then is rolled back.
func (g *Gateway) Serve(ctx context.Context, listener net.Listener, ready func()) error {
	defer listener.Close()
	// The hold of a switch from another shell counts until the last request is done.
	attached, detach := context.WithCancel(context.WithoutCancel(ctx))
	defer detach()
	if err := g.slot.Attach(attached, front{g}); err != nil {
		return err
	}
	g.refresh(ctx)

	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()
	workers.Go(func() { g.keeper.run(ctx) })
	workers.Go(func() { g.charts.run(ctx, g.door) })

	server := &http.Server{Handler: g.routes(), ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 10 * time.Minute}
	workers.Go(func() {
		<-ctx.Done()
		g.door.close()
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
		defer cancel()
		if server.Shutdown(grace) != nil {
			server.Close()
		}
	})
	ready()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// lookPatience bounds one look at the slot, which may ask for a completion.
const lookPatience = 30 * time.Second

// refresh looks at the slot. While Docker is away, what was last seen stands.
func (g *Gateway) refresh(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lookPatience)
	defer cancel()
	trusted, epoch := g.door.beforeLook()
	if seen, err := g.slot.Backend(ctx, trusted); err == nil {
		g.door.afterLook(seen, epoch)
	} else if trusted == "" {
		g.door.afterLook(switcher.Backend{Status: switcher.Status{State: switcher.Failed, Detail: err.Error()}}, epoch)
	}
}

// front is the gateway as a switch sees it.
type front struct{ *Gateway }

func (f front) Hold() { f.door.hold(+1) }

func (f front) AwaitDrained(ctx context.Context) {
	for f.door.state().inFlight > 0 && ctx.Err() == nil {
		time.Sleep(2 * time.Millisecond)
	}
}

func (f front) Release(ctx context.Context) {
	f.door.hold(-1)
	f.refresh(ctx)
}
