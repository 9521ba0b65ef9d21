package topology

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"club/internal/host"
	"club/internal/remedy"
)

// jsonStart matches the line on which saved JSON begins. A prompt or a code
// fence may come before it.
var jsonStart = regexp.MustCompile(`(?m)^[ \t]*\{`)

// ReadFile reads a rig from saved `club topology --json`, or from the output of
// `nvidia-smi topo -m`, with or without that of `nvidia-smi topo -p2p r`.
func ReadFile(path string) (Rig, error) {
	rig, err := readFile(path)
	if located, ok := errors.AsType[*lineError](err); ok {
		err = fmt.Errorf("%s:%w", path, located)
	}
	return rig, remedy.Attach(err, "on that machine, run club topology --json > rig.json, or nvidia-smi topo -m > rig.txt")
}

func readFile(path string) (Rig, error) {
	data, err := host.ReadText(path)
	if err != nil {
		return Rig{}, err
	}
	// Web pages and chats leave invisible characters in what is copied from them.
	text := strings.NewReplacer("\u00a0", " ", "\u200b", "", "\ufeff", "").Replace(string(data))
	if start := jsonStart.FindStringIndex(text); start != nil {
		return parseJSON(text, start[0])
	}
	return parseMatrices(text)
}

// lineError is a problem at a line. Its text follows the file's name.
type lineError struct {
	line    int
	problem string
}

func (e *lineError) Error() string { return fmt.Sprintf("%d: %s", e.line, e.problem) }

func errorAt(line int, format string, args ...any) error {
	return &lineError{line, fmt.Sprintf(format, args...)}
}
