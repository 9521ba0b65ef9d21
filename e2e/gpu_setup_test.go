//go:build gpu

package e2e

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"club/internal/cli"
	"club/internal/topology"
)

var modelFolder = flag.String("model", "", "a `folder` with SmolLM2-135M-Instruct, if club has not downloaded it")

//go:embed testdata/gpu/small.yaml
var smallVariant string

// Under club's name this binary is club, so a machine with a card needs no Go.
func init() {
	topology.ServeProbe()
	if filepath.Base(os.Args[0]) == "club" {
		os.Exit(cli.Main())
	}
	setUp = linkClub
}

// linkClub links club to this binary, and leaves out the tests that need the stand-in.
func linkClub(context.Context, string) error {
	self, err := os.Executable()
	if run := flag.Lookup("test.run").Value; run.String() == "" {
		err = errors.Join(err, run.Set("^TestGPU"))
	}
	return errors.Join(err, os.Symlink(self, clubBinary), flag.Set("test.v", "true"))
}

// newGPUUser has the variants small and drafter, on this machine's real card.
func newGPUUser(tb testing.TB) *user {
	u := newUserWithWeights(tb)
	u.variant("base/small", smallVariant)
	own := "extends: base/small"
	if *modelFolder != "" {
		folder, err := filepath.Abs(*modelFolder)
		u.check(err)
		own += "\nmodel: " + folder
	}
	u.variant("small", own)
	u.variant("drafter", `extends: small
args: {speculative-config: {method: ngram, num_speculative_tokens: 3, prompt_lookup_max: 4}}`)
	return u
}
