// Catalog prints the flags of the engine that is first on the PATH.
// scripts/catalogs.sh runs it for each embedded build.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"club/internal/engine/flags"
)

func main() {
	if err := printCatalog(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "catalog:", err)
		os.Exit(1)
	}
}

func printCatalog(args []string) error {
	if len(args) != 1 {
		return errors.New("name the engine: vllm or llama.cpp")
	}
	catalog, err := flags.Ask(context.Background(), args[0], run)
	if err != nil {
		return err
	}
	data, err := catalog.Encode()
	if err == nil {
		_, err = os.Stdout.Write(data)
	}
	return err
}

func run(ctx context.Context, command ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stderr = os.Stderr
	return cmd.Output()
}
