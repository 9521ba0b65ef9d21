// Manual writes club's man pages and shell completions into a folder, laid out as under /usr/share.
// It is a program of its own so that club carries no Markdown converter.
package main

import (
	"cmp"
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"club/internal/cli"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: manual FOLDER")
	}
	if err := errors.Join(writeCompletions(cli.Tree(), os.Args[1]), writePages(cli.Tree(), os.Args[1])); err != nil {
		log.Fatal(err)
	}
}

func writeCompletions(root *cobra.Command, share string) error {
	bash := func(path string) error { return root.GenBashCompletionFileV2(path, true) }
	fish := func(path string) error { return root.GenFishCompletionFile(path, true) }
	for name, write := range map[string]func(string) error{
		"bash-completion/completions/club":    bash,
		"fish/vendor_completions.d/club.fish": fish,
		"zsh/site-functions/_club":            root.GenZshCompletionFile,
	} {
		path := filepath.Join(share, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := write(path); err != nil {
			return err
		}
	}
	return nil
}

func writePages(root *cobra.Command, share string) error {
	dir := filepath.Join(share, "man", "man1")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root.DisableAutoGenTag = true
	describeAsHelpDoes(root)
	hideFlags(root)
	return doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "club", Manual: "club manual"}, dir)
}

var escapeMarkdown = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`).Replace

// describeAsHelpDoes words each page as --help does. Left alone, Cobra takes the text for Markdown,
// which drops <think> and the like, and lists options as --now[=false].
func describeAsHelpDoes(cmd *cobra.Command) {
	cmd.InitDefaultHelpFlag()
	cmd.Flags().AddFlagSet(cmd.InheritedFlags())
	options := cmd.Flags().FlagUsages()
	cmd.Long = escapeMarkdown(cmp.Or(cmd.Long, cmd.Short)) + "\n\n# OPTIONS\n```\n" + options + "```\n"
	cmd.Short = escapeMarkdown(cmd.Short)
	for _, child := range cmd.Commands() {
		describeAsHelpDoes(child)
	}
}

// hideFlags keeps Cobra from listing the options again.
func hideFlags(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	for _, child := range cmd.Commands() {
		hideFlags(child)
	}
}
