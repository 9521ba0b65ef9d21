// Package cli holds club's commands, one a file. Each parses its arguments,
// makes one call and hands the result to the ui package.
package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"club/internal/cli/ui"
	"club/internal/launch"
	"club/internal/switcher/park"
	"club/internal/topology"
)

// Main runs the command that the process was given, and returns its exit code.
func Main() int {
	topology.ServeProbe()
	park.ServeHelper()
	a := newApp(ui.New(os.Stdin, os.Stdout, os.Stderr))
	ctx := a.signals.watch(context.Background())
	return a.finish(ctx, a.execute(ctx, os.Args[1:]))
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "club",
		Short: "Serve LLMs on your own GPUs, and switch between variants safely",
		Long: `club starts an inference server with the right settings for your cards, and
proves that it works before it calls it serving. If a switch fails, the server
that you had comes back.

Begin with "club list", then "club up".`,
		Args:          unknownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(flagError)
	a.addVersionFlag(root)
	flags := root.PersistentFlags()
	flags.BoolVar(&a.ui.JSON, "json", false, "print the result as JSON")
	flags.VarPF(&debugFlag{ui: a.ui}, "debug", "", "log each Docker call, request and decision").NoOptDefVal = "true"
	flags.StringVar(&a.envFile, "env-file", "", "read settings from this `file`, not from club's .env")
	flags.String("host", "", "run the command on this `machine`, over ssh")
	a.slot = launch.DefaultSlot
	flags.Var(slotFlag{a}, "slot", "a second slot runs beside the first")

	addGroup(root, "Serving", a.up(), a.switchTo(), a.down(), a.status(), a.logs(), a.history(),
		a.cancel(), a.recover(), a.serve(), a.connect())
	addGroup(root, "Variants", a.list(), a.show(), a.render(), a.fit(), a.pull(), a.patch())
	addGroup(root, "Your own variants",
		a.newVariant(), a.importVariant(), a.edit(), a.remove(), a.diff(), a.lint(), a.share(), a.schema())
	addGroup(root, "Measuring", a.bench(), a.tune(), a.compare(), a.stress(), a.soak(), a.top())
	addGroup(root, "Checking",
		a.verify(), a.diagnose(), a.doctor(), a.report(), a.topology(), a.prune(), a.showFolders(), a.showVersion())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

func init() { cobra.EnableCommandSorting = false }
