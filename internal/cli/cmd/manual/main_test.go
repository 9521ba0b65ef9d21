package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"club/internal/cli"
	"club/internal/testkit"
)

func TestPagesKeepHelpAsWritten(t *testing.T) {
	const help = "finds <think> in *.log and *.txt, by _name_ or [a](b)"
	root, share := cli.Tree(), t.TempDir()
	sample := &cobra.Command{Use: "sample", Long: "It " + help, Run: func(*cobra.Command, []string) {}}
	sample.Flags().String("in", "", "this `file` "+help)
	root.AddCommand(sample)
	testkit.Check(t, writePages(root, share))
	page, err := os.ReadFile(filepath.Join(share, "man/man1/club-sample.1"))
	testkit.Check(t, err)
	text := strings.ReplaceAll(string(page), `\&`, "") // roff prints nothing for it
	testkit.Contains(t, text, "It "+help, "this file "+help)
}
