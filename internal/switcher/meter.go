package switcher

import (
	"cmp"
	"context"
	"errors"
	"time"

	"club/internal/measure"
)

// Server returns the running variant, to be measured.
func (s *Switcher) Server(ctx context.Context, apiKey, model string) (*measure.Server, error) {
	c, err := s.running(ctx)
	if err != nil {
		return nil, err
	}
	target := c.target()
	server, err := measure.Open(ctx, target.URL, cmp.Or(apiKey, target.APIKey), model)
	if err != nil {
		return nil, err
	}
	server.Context, server.Streams = cmp.Or(server.Context, target.Context), cmp.Or(server.Streams, target.Streams)
	if c.identified {
		server.Launch = &c.identity
	}
	if len(c.identity.Cards) > 0 {
		server.Probe = s.Probe
	}
	server.Started = func(ctx context.Context) (time.Time, error) {
		now, err := s.Docker.Inspect(ctx, c.ID)
		if err == nil && (!now.Running || now.Restarting) {
			err = errors.New("its container has stopped")
		}
		return now.Started, err
	}
	return server, nil
}
