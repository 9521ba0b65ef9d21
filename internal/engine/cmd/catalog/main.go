// Catalog prints the flags of the engine that is first on the PATH.
// scripts/catalogs.sh runs it for each embedded build.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"club/internal/engine/engines"
)

func main() {
	if err := printCatalog(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "catalog:", err)
		os.Exit(1)
	}
}

func printCatalog(args []string) error {
	if len(args) != 1 {
		return errors.New("name one engine")
	}
	e, err := engines.Find(args[0])
	if err != nil {
		return err
	}
	catalog, err := e.Flags.Ask(context.Background(), run)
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
