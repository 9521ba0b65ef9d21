// Club switches an inference server between variants, and verifies each one.
package main

import (
	"os"

	"club/internal/cli"
)

func main() { os.Exit(cli.Main()) }
