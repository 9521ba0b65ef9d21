package cli

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"os/user"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"club/internal/gateway"
	"club/internal/remedy"
	"club/internal/variant"
	"club/internal/variant/settings"
)

func (a *app) serve() *cobra.Command {
	options := gateway.DefaultOptions
	var slot gateway.DockerSlot
	var listen string
	var printUnit bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run one stable endpoint, which keeps requests waiting through a switch",
		Example: `  club serve
  club serve --on-demand --idle 30m`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := a.settings()
			if err != nil {
				return err
			}
			options.APIKey = cmp.Or(options.APIKey, s.Get(variant.APIKey))
			address, err := gateway.CheckAddress(listen, options.APIKey != "")
			switch {
			case err != nil:
				return err
			case printUnit:
				return a.printUnit(cmd.Flags())
			}
			return a.runGateway(cmd.Context(), address, options, slot)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&listen, "listen", gateway.DefaultAddress,
		"the `address` to serve on; beyond loopback it needs an API key")
	flags.StringVar(&options.APIKey, "api-key", "", "the `key` that clients must send; better set as "+variant.APIKey)
	flags.BoolVar(&options.OnDemand, "on-demand", false, "switch to the variant that a request names as its model")
	flags.Var(durationFlag{&options.Idle}, "idle",
		"free the cards after this long unused; the next request brings the variant back")
	flags.Var(durationFlag{&options.FreezeAfter}, "freeze-after",
		"restart an engine that has work and stands still for this long")
	flags.Var(durationFlag{&options.Limits.Wait}, "max-wait", "how long a request may wait for an engine")
	flags.IntVar(&options.Limits.Waiting, "max-waiting", options.Limits.Waiting, "how many requests may wait")
	flags.BoolVar(&printUnit, "print-unit", false, "print a systemd unit that runs this command")
	addParkFlag(cmd, &slot.Park)
	addDrainFlags(cmd, &slot.Options)
	a.addRigFlag(cmd)
	return cmd
}

func (a *app) runGateway(ctx context.Context, addr *net.TCPAddr, opts gateway.Options, slot gateway.DockerSlot) error {
	s, err := a.launcher(ctx)
	if err != nil {
		return err
	}
	if _, err := s.Planner.Parking(slot.Park); err != nil {
		return err
	}
	listener, err := gateway.Listen(ctx, addr)
	if err != nil {
		return err
	}
	a.signals.shield()
	slot.Switcher, slot.NewPlanner = s, a.freshPlanner
	return gateway.New(slot, opts, a.ui.Report).Serve(ctx, listener, func() {
		bound := listener.Addr().(*net.TCPAddr)
		a.ui.Listening(variant.LocalURL(bound.IP.String(), bound.Port), opts.APIKey != "")
	})
}

// unitVariables are carried from this shell into a unit.
var unitVariables = []string{
	"CLUB_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "DOCKER_HOST", "MODEL_DIR", "HF_HOME",
}

func (a *app) printUnit(flags *pflag.FlagSet) error {
	program, programErr := os.Executable()
	account, accountErr := user.Current()
	if err := errors.Join(programErr, accountErr); err != nil {
		return err
	}
	s, _ := a.settings() // they have been read
	key, _ := s.Lookup(variant.APIKey)
	if flags.Changed("api-key") || key.Text != "" && key.Source == settings.FromShell {
		return remedy.Attach(errors.New("a unit can be read by everyone, so it cannot hold the API key"),
			"put %s in club's .env, and not in this command or its environment", variant.APIKey)
	}
	command := []string{program, "serve"}
	flags.Visit(func(flag *pflag.Flag) {
		value := flag.Value.String()
		if _, err := os.Stat(value); err == nil && (flag.Name == "env-file" || flag.Name == "rig") {
			value, _ = filepath.Abs(value)
		}
		if flag.Name != "print-unit" {
			command = append(command, "--"+flag.Name+"="+value)
		}
	})
	var environment []string
	for _, name := range unitVariables {
		if os.Getenv(name) == "" {
			continue
		}
		value := s.Path(name, "")
		if name == "DOCKER_HOST" {
			value = s.Get(name)
		}
		environment = append(environment, name+"="+value)
	}
	a.ui.Export(gateway.Unit(account.Username, command, environment), "")
	return nil
}
