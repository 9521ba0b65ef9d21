package cli

import (
	"os"

	"github.com/spf13/cobra"

	"club/internal/cli/ui"
)

// Tree returns club's commands, for the program that writes their man pages.
func Tree() *cobra.Command { return newApp(ui.New(os.Stdin, os.Stdout, os.Stderr)).rootCommand() }
