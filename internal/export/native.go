// Package export writes a launch in other forms than Compose: a shell script and
// a systemd unit here, and Kubernetes manifests in kube.
package export

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"al.essio.dev/pkg/shellescape"

	"club/internal/launch"
)

// Host says where things are on the machine that will run the engine.
type Host struct {
	// Venv holds the engine. Without it, the engine is looked for on PATH.
	Venv string
	// Club is the path of this program, which checks the patches.
	Club string
	// User runs the unit.
	User string
}

func header(p launch.Process) string {
	v := p.Variant
	lines := []string{
		"The variant " + v.Name + ", rendered by club.", v.Description, "Its flags were checked for " + v.Image + ".",
	}
	verify := fmt.Sprintf("Verify it with: club verify --url %s --variant %s --wait 20m", v.URL(), v.Name)
	var out strings.Builder
	for _, line := range slices.Concat(lines, p.Notes, []string{verify}) {
		out.WriteString(comment(line))
	}
	return out.String()
}

// comment keeps text on its line. In a unit, a last backslash would join the next.
func comment(text string) string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
	text = strings.TrimRight(strings.Join(parts, " "), `\ `)
	if text == "" {
		return ""
	}
	return "# " + text + "\n"
}

func (h Host) bin() string { return filepath.Join(h.Venv, "bin") }

// patchCheck is the command that fails unless the patches are in effect, or nil.
func (h Host) patchCheck(p launch.Process) []string {
	if len(p.Variant.Patches) == 0 {
		return nil
	}
	check := append([]string{h.Club, "patch", "check", "--applied"}, p.Variant.Patches...)
	check = append(check, "--site-packages")
	if h.Venv != "" {
		return append(check, h.Venv)
	}
	withVenv := fmt.Sprintf(`"$@" "$(dirname "$(readlink -f "$(command -v %s)")")/.."`, p.Command[0])
	return append([]string{"sh", "-c", withVenv, "sh"}, check...)
}

// byFlag puts each flag with its values on a line of its own.
func byFlag(command []string, quote func(...string) string) string {
	var lines []string
	for start, i := 0, 1; i <= len(command); i++ {
		if i == len(command) || strings.HasPrefix(command[i], "--") {
			lines, start = append(lines, quote(command[start:i]...)), i
		}
	}
	return strings.Join(lines, " \\\n  ")
}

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
