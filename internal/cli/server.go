package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"club/internal/measure"
	"club/internal/topology"
	"club/internal/variant"
)

// serverFlags point a command at a server other than the running variant.
type serverFlags struct{ url, model, apiKey string }

func (f *serverFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.url, "url", "", "use the OpenAI-compatible server at this `address`")
	cmd.Flags().StringVar(&f.model, "model", "", "the model's `name`; by default, the first that the server lists")
	cmd.Flags().StringVar(&f.apiKey, "api-key", "", "the server's `key`; by default, "+variant.APIKey)
}

// server returns what a command is to measure.
func (a *app) server(ctx context.Context, f serverFlags) (*measure.Server, error) {
	connect, err := a.connector(ctx, f)
	if err != nil {
		return nil, err
	}
	server, err := connect(ctx)
	if err != nil {
		return nil, a.exitIfServerFailed(ctx, err)
	}
	return server, server.RequireChat()
}

// connector returns what finds the server, over one connection to Docker however often it is called.
func (a *app) connector(ctx context.Context, f serverFlags) (func(context.Context) (*measure.Server, error), error) {
	if f.url == "" {
		s, err := a.switcher(ctx)
		return func(ctx context.Context) (*measure.Server, error) {
			return measure.OpenSlot(ctx, s, f.apiKey, f.model)
		}, err
	}
	return func(ctx context.Context) (*measure.Server, error) {
		s, _ := a.settings() // a broken .env holds no key
		server, err := measure.Open(ctx, f.url, cmp.Or(f.apiKey, s.Get(variant.APIKey)), f.model)
		if err == nil && server.Client.IsLoopback() {
			server.RunsHere(topology.Probe)
		}
		return server, err
	}, nil
}

// exitIfServerFailed tells a server that has failed from bad input, which is refused.
func (a *app) exitIfServerFailed(ctx context.Context, err error) error {
	if measure.CauseOf(err) == "" || ctx.Err() != nil {
		return err
	}
	a.ui.Error(err)
	return exitCode(exitFailed)
}
