package export

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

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
	var out strings.Builder
	lines := []string{fmt.Sprintf("The variant %s, rendered by club.", p.Variant.Name), p.Variant.Description, "Its flags were checked for " + p.Variant.Image + "."}
	for _, line := range slices.Concat(lines, p.Notes, []string{"Verify it with: club verify --url " + p.Variant.URL() + " --variant " + p.Variant.Name + " --wait 20m"}) {
		out.WriteString(comment(line))
	}
	return out.String()
}

// comment keeps text on its line. In a unit, a last backslash would join the next.
func comment(text string) string {
	text = strings.TrimRight(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }), " "), `\ `)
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
	check := slices.Concat([]string{h.Club, "patch", "check", "--applied"}, p.Variant.Patches, []string{"--site-packages"})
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
