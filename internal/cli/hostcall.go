package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"club/internal/cli/remote"
	"club/internal/variant"
	"club/internal/variant/settings"
	"club/internal/weights"
)

// hostCall rewrites a parsed command line for the far machine.
type hostCall struct {
	remote.Request
	app  *app
	cmd  *cobra.Command
	host settings.Value
	// input is set only for a command that reads it. Any other would leave it
	// piled up in front of a Ctrl-C, and eat the lines of a shell loop.
	input io.Reader
}

func (c *hostCall) addAll(args []string) (err error) {
	flagsEnded := false
	for i := 0; i < len(args) && err == nil; i++ {
		name, value, joined := strings.Cut(args[i], "=")
		flag := c.cmd.Flags().Lookup(strings.TrimPrefix(name, "--"))
		switch {
		case args[i] == "--" && !flagsEnded:
			flagsEnded = true
			c.Add(args[i])
		case flagsEnded || !strings.HasPrefix(name, "--"):
			err = c.addArgument(args[i])
		case flag == nil || flag.NoOptDefVal != "":
			c.Add(args[i])
		case joined:
			err = c.addFlag(name, value)
		default:
			i++
			err = c.addFlag(name, args[i])
		}
	}
	return err
}

func (c *hostCall) addArgument(arg string) error {
	takesVariants := strings.Contains(c.cmd.Use, "VARIANT") || c.cmd.Name() == "diff" || c.cmd.Name() == "lint"
	switch {
	case !slices.Contains(c.cmd.Flags().Args(), arg): // the command's name, or a short flag
		c.Add(arg)
	case takesVariants && variant.IsPath(arg) && remote.IsLocal(arg) && !weights.NamesModel(arg):
		folders, err := c.app.folders()
		return cmp.Or(err, c.AddVariant(arg, filepath.Join(folders.Config, "variants")))
	case takesVariants:
		c.Add(arg)
	case c.cmd.Name() == "diagnose":
		return c.addLog(arg)
	default:
		c.addFarPath(arg)
	}
	return nil
}

func (c *hostCall) addFlag(name, value string) error {
	// An --env-file that names the host has done its job.
	if name == "--host" || name == "--env-file" && c.host.Source != "" && remote.IsLocal(value) {
		return nil
	}
	c.Add(name)
	switch {
	case name == "--rig" && remote.IsLocal(value):
		return c.AddFile(value)
	case name == "--from-log":
		return c.addLog(value)
	case name == "--env-file" || name == "--output" || name == "--record":
		c.addFarPath(value)
	default:
		c.Add(value)
	}
	return nil
}

// addLog streams a local log, which may be of any size.
func (c *hostCall) addLog(path string) (err error) {
	if path != "-" && !remote.IsLocal(path) {
		c.Add(path)
		return nil
	}
	c.Add("-")
	c.input, err = openInput(path)
	return err
}

func (c *hostCall) addFarPath(path string) {
	c.Add(path)
	if path == "-" || path == "/dev/stdin" {
		c.input = os.Stdin
	} else if remote.IsLocal(path) {
		c.app.signals.report.Note("%s means the file on %s; the one on this machine is not sent", path, c.Host)
	}
}
