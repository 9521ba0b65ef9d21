package export

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"club/internal/launch"
)

// Shell returns a script that becomes the engine.
func Shell(p launch.Process, h Host) []byte {
	quote := func(words ...string) string { return shellescape.QuoteCommand(words) }
	out := bytes.NewBufferString("#!/bin/sh\n" + header(p) + "set -eu\n\n")
	if h.Venv != "" {
		fmt.Fprintf(out, "export PATH=%s:\"$PATH\"\n", quote(h.bin()))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		fmt.Fprintf(out, "%sexport %s=%s\n", comment(p.Reasons[name]), name, quote(p.Env[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Secrets)) {
		fmt.Fprintf(out, "export %s=\"${%s:?set it before you run this}\"\n", name, p.Secrets[name])
	}
	if check := h.patchCheck(p); check != nil {
		fmt.Fprintf(out, "\n%s\n", quote(check...))
	}
	command := p.Command
	if p.CPUs != "" {
		command = append([]string{"taskset", "-c", p.CPUs}, command...)
	}
	fmt.Fprintf(out, "\nexec %s\n", byFlag(command, quote))
	return out.Bytes()
}
