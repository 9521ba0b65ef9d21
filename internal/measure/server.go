// Package measure times requests to a running engine. The folders below it build on that.
package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/engine/monitor"
	"club/internal/launch"
	"club/internal/openai"
	"club/internal/remedy"
	"club/internal/switcher"
	"club/internal/topology"
	"club/internal/variant"
)

const (
	freezeAfter = 3 * time.Minute
	// Listing models takes the engine no work.
	listingTimeout = 30 * time.Second
)

// Server is what is measured: the running variant, or any server by its address.
type Server struct {
	Client     *openai.Client
	URL, Model string
	// Props holds what the server, or the variant, says. Context and Streams are 0 if they are not known.
	engine.Props
	// FreezeAfter is how long the engine may do nothing for anybody.
	FreezeAfter time.Duration

	// Launch and Started are nil unless club runs the server. Started tells when
	// its container last started, and fails if it has stopped or been replaced.
	Launch  *launch.Identity
	Started func(context.Context) (time.Time, error)
	// Probe reads this machine's cards. It is nil if the server is elsewhere.
	Probe func(context.Context) (topology.Rig, error)
	// NewMeter is nil like Probe. A meter holds the driver open, so close it when the measuring ends.
	NewMeter func() Meter

	deltas atomic.Int64
}

// Meter tells the energy that cards use during some work. See topology.Monitor.
type Meter interface {
	Meter(ctx context.Context, cards []topology.Card, work func()) (topology.Energy, error)
	Close()
}

// RunsHere says that the server's cards are among this machine's, which probe reads.
func (s *Server) RunsHere(probe func(context.Context) (topology.Rig, error)) {
	s.Probe, s.NewMeter = probe, func() Meter { return topology.NewMonitor() }
}

// Cards reads the server's cards, which are all of them if club did not start it.
// There are none if they cannot be read: rates are of use without them.
func (s *Server) Cards(ctx context.Context) (driver string, cards []topology.Card) {
	if s.Probe == nil {
		return "", nil
	}
	rig, _ := s.Probe(ctx)
	for _, card := range rig.Cards {
		if s.uses(card) {
			card.Holders = nil // results are passed around, and these name the user's programs
			cards = append(cards, card)
		}
	}
	return rig.Driver, cards
}

func (s *Server) uses(card topology.Card) bool {
	return s.Launch == nil || slices.Contains(s.Launch.Cards, card.ID()) ||
		slices.Contains(s.Launch.Cards, strconv.Itoa(card.Index))
}

// Open asks a server what it serves. With no model, the first listed is taken.
func Open(ctx context.Context, url, apiKey, model string) (*Server, error) {
	client, err := openai.New(url, apiKey)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, listingTimeout)
	defer cancel()
	models, err := client.Models(ctx)
	if err == nil && len(models) == 0 {
		err = errors.New("/v1/models lists no model")
	}
	if err != nil {
		err = remedy.Attach(err, "check the address and the API key; for club's own server, see: club status")
		return nil, classify(err)
	}
	var names []string
	for _, listed := range models {
		names = slices.Concat(names, []string{listed.ID}, listed.Aliases)
		if model == "" || slices.Contains(names, model) {
			props := monitor.Props(ctx, client)
			props.Context, model = cmp.Or(props.Context, listed.Context), cmp.Or(model, listed.ID)
			return &Server{Client: client, URL: client.URL(), Model: model, Props: props, FreezeAfter: freezeAfter}, nil
		}
	}
	err = fmt.Errorf("the server does not list %.60q%s", model, remedy.DidYouMean(model, names))
	return nil, remedy.Attach(err, "leave --model out")
}

// OpenSlot is Open for the variant that runs in a slot.
func OpenSlot(ctx context.Context, slot *switcher.Switcher, apiKey, model string) (*Server, error) {
	running, err := slot.Running(ctx)
	if err != nil {
		return nil, err
	}
	server, err := Open(ctx, running.URL, cmp.Or(apiKey, running.APIKey), model)
	if err != nil {
		return nil, err
	}
	server.Context = cmp.Or(server.Context, running.Context)
	server.Streams = cmp.Or(server.Streams, running.Streams)
	server.Launch, server.Started = running.Launch, running.Started
	if running.Launch != nil && len(running.Launch.Cards) > 0 && slot.Probe != nil {
		server.RunsHere(slot.Probe)
	}
	return server, nil
}

// RequireChat refuses a variant whose model writes no text to time.
func (s *Server) RequireChat() error {
	if s.Launch == nil {
		return nil
	}
	v := s.Launch.Variant
	if task := engines.Of(v).TaskOf(v); task != variant.Chat {
		err := fmt.Errorf("only chat models can be measured, and the task of %s is %s", v.Name, task)
		return remedy.Attach(err, "club verify checks that it works, and club top shows its load")
	}
	return nil
}

// Timing is one streamed reply and how long it took.
type Timing struct {
	openai.Reply
	Sent time.Time
	// TTFT runs from sending to the first text of any kind; it is 0 if none came.
	TTFT, Wall time.Duration
	// Deltas counts the pieces that the text came in.
	Deltas int
}

// Time streams a request to the server's model. Unless ctx has ended, an error is
// a FailureError. With NoUsage the timing is whole, but has no counts of tokens.
func (s *Server) Time(ctx context.Context, request openai.Request) (Timing, error) {
	request.Model = s.Model
	watched, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var own atomic.Int64
	watchdog := monitor.Watchdog{
		Client: s.Client, FreezeAfter: s.FreezeAfter, LostAfter: 10 * s.FreezeAfter, Own: &own, All: &s.deltas,
	}
	go func() {
		if watchdog.Wait(watched) != monitor.Ended {
			stop(Hung.Errorf("the request made no progress for %s", s.FreezeAfter))
		}
	}()

	timing := Timing{Sent: time.Now()}
	reply, err := s.Client.Stream(watched, request, func(openai.Delta) {
		s.deltas.Add(1)
		if own.Add(1) == 1 {
			timing.TTFT = time.Since(timing.Sent)
		}
	})
	timing.Reply, timing.Wall, timing.Deltas = reply, time.Since(timing.Sent), int(own.Load())
	switch {
	case err != nil && watched.Err() != nil:
		return timing, context.Cause(watched)
	case err != nil:
		return timing, classify(err)
	case reply.Usage.CompletionTokens <= 0 && timing.TTFT > 0:
		return timing, NoUsage.Errorf("the server does not say how many tokens it sent")
	}
	return timing, nil
}
