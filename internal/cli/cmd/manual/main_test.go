package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"club/internal/cli"
)

func TestPagesKeepHelpAsWritten(t *testing.T) {
	const help = "finds <think> in *.log and *.txt, by _name_ or [a](b)"
	root, share := cli.Tree(), t.TempDir()
	sample := &cobra.Command{Use: "sample", Long: "It " + help, Run: func(*cobra.Command, []string) {}}
	sample.Flags().String("in", "", "this `file` "+help)
	root.AddCommand(sample)
	if err := writePages(root, share); err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(filepath.Join(share, "man/man1/club-sample.1"))
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(string(page), `\&`, "") // roff prints nothing for it
	for _, want := range []string{"It " + help, "this file " + help} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, page)
		}
	}
}
