package measure

import (
	"cmp"
	"context"

	"club/internal/switcher"
)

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
	if running.Launch != nil && len(running.Launch.Cards) > 0 {
		server.Probe = slot.Probe
	}
	return server, nil
}
