package cli

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"club/internal/cli/remote"
	"club/internal/cli/version"
	"club/internal/host"
	"club/internal/variant/settings"
)

const hostSetting = "CLUB_HOST"

// execute runs the command here, or on the machine that --host names.
func (a *app) execute(ctx context.Context, args []string) error {
	root := a.rootCommand()
	switch {
	case remote.IsProbe(args):
		return nil
	case remote.IsCall(args):
		// The command ends here, whatever this machine's CLUB_HOST says.
		received, err := a.receive(args)
		if err != nil {
			return err
		}
		args = received
	default:
		root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return a.forward(cmd, args) }
	}
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}

func (a *app) receive(call []string) ([]string, error) {
	request, err := remote.Receive(call)
	if err != nil {
		return nil, err
	}
	if request.Version != version.String() {
		a.signals.report.Warn("%s has club %s, and this machine %s; if a command or flag is unknown there, update it",
			request.Host, version.String(), request.Version)
	}
	folders, err := a.folders()
	if err != nil {
		return nil, err
	}
	return request.Unpack(filepath.Join(folders.State, "sent"))
}

// forward returns nil if the command is for this machine, and else how it ended.
func (a *app) forward(cmd *cobra.Command, args []string) error {
	words := strings.Fields(cmd.CommandPath())
	if len(words) == 1 || slices.Contains([]string{"help", "completion", cobra.ShellCompRequestCmd}, words[1]) {
		return nil
	}
	host, err := a.host(cmd)
	if err != nil || host.Text == "" {
		return err
	}
	call := &hostCall{app: a, cmd: cmd, host: host, Request: remote.Request{Host: host.Text, Version: version.String()}}
	if err := call.addAll(args); err != nil {
		return err
	}
	// A pty would mix the streams, and change their line ends.
	if call.input == nil && !a.ui.JSON && a.ui.Interactive() && term.IsTerminal(int(os.Stdout.Fd())) {
		call.Terminal, call.input = true, os.Stdin
	}
	streams := remote.Streams{In: call.input, Out: os.Stdout, Err: os.Stderr}
	code, err := remote.Run(cmd.Context(), &call.Request, streams)
	switch {
	case errors.Is(err, remote.ErrLost):
		code = exitLost
	case errors.Is(err, remote.ErrInterrupted):
		code = exitInterrupted
	case err != nil:
		return err
	}
	if err != nil {
		a.ui.Error(err)
	}
	return exitCode(code)
}

// exitLost is ssh's own code: none of club's may claim to know the outcome.
const exitLost = 255

// host returns the machine that the command is for; its Text is "" for this one.
func (a *app) host(cmd *cobra.Command) (settings.Value, error) {
	if flag := cmd.Root().PersistentFlags().Lookup("host"); flag.Changed {
		return settings.Value{Text: flag.Value.String()}, nil
	}
	if text, set := os.LookupEnv(hostSetting); set {
		return settings.Value{Text: strings.TrimSpace(text)}, nil
	}
	folders, _ := a.folders() // a command that needs them will say so
	file := filepath.Join(folders.Config, ".env")
	if remote.IsLocal(a.envFile) {
		file = a.envFile
	}
	// A pipe can be read only once, and a broken .env must stop only the commands that need it.
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return settings.Value{}, nil //nolint:nilerr // no file, no host
	}
	if data, _ := host.ReadText(file); !bytes.Contains(data, []byte(hostSetting)) {
		return settings.Value{}, nil
	}
	s, err := settings.Load(os.Environ(), file, false)
	host, _ := s.Lookup(hostSetting)
	return host, err
}
