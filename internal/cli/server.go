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

// server returns what a command is to measure. One that does not answer has
// failed, where bad input is refused.
func (a *app) server(ctx context.Context, f serverFlags) (*measure.Server, error) {
	server, err := a.openServer(ctx, f)
	if measure.CauseOf(err) != "" && ctx.Err() == nil {
		a.ui.Error(err)
		return nil, exitCode(exitFailed)
	}
	return server, err
}

func (a *app) openServer(ctx context.Context, f serverFlags) (*measure.Server, error) {
	if f.url == "" {
		s, err := a.switcher(ctx)
		if err != nil {
			return nil, err
		}
		return measure.OpenSlot(ctx, s, f.apiKey, f.model)
	}
	s, _ := a.settings() // a broken .env holds no key
	server, err := measure.Open(ctx, f.url, cmp.Or(f.apiKey, s.Get(variant.APIKey)), f.model)
	if err == nil && server.Client.IsLoopback() {
		server.Probe = topology.Probe
	}
	return server, err
}
