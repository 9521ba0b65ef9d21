package compose

import (
	"strings"

	"club/internal/variant"
)

// patchSetEntrypoint starts the engine only if the set's command succeeds. The
// engine's flags follow as arguments, where the shell does not read them.
func patchSetEntrypoint(set variant.PatchSet, program []string) []any {
	return []any{"sh", "-c", "{\n" + set.Command + "\n} && exec " + strings.Join(program, " ") + ` "$@"`, "sh"}
}

func (in Input) patchSetKey() string {
	if set := in.Variant.PatchSet; set != nil {
		return set.Folder + " " + set.Command
	}
	return ""
}
