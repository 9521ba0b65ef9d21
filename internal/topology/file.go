package topology

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"club/internal/remedy"
)

// MaxFileSize is the largest rig file that is read.
const MaxFileSize = 1 * MiB

// jsonStart matches the line on which saved JSON begins. A prompt or a code
// fence may come before it.
var jsonStart = regexp.MustCompile(`(?m)^[ \t]*\{`)

// ReadFile reads a rig from saved `club topology --json`, or from the output of
// `nvidia-smi topo -m`, with or without that of `nvidia-smi topo -p2p r`.
func ReadFile(path string) (Rig, error) {
	rig, err := readFile(path)
	if located, ok := errors.AsType[*lineError](err); ok {
		err = fmt.Errorf("%s:%d: %s", path, located.line, located.problem)
	}
	return rig, remedy.Attach(err, "on that machine, run club topology --json > rig.json, or nvidia-smi topo -m > rig.txt")
}

func readFile(path string) (Rig, error) {
	file, err := os.Open(path)
	if err != nil {
		return Rig{}, fmt.Errorf("read the rig: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(MaxFileSize)+1))
	if err != nil {
		return Rig{}, fmt.Errorf("read the rig: %w", err)
	}
	if Bytes(len(data)) > MaxFileSize {
		return Rig{}, fmt.Errorf("%s: larger than the %s limit for a rig file", path, MaxFileSize)
	}
	return parse(data)
}

func parse(data []byte) (Rig, error) {
	text, err := decodeText(data)
	if err != nil {
		return Rig{}, errorAt(1, "not text: %v", err)
	}
	if start := jsonStart.FindStringIndex(text); start != nil {
		return parseJSON(text, start[0])
	}
	return parseMatrices(text)
}

// decodeText gives UTF-8 with \n line ends, from what editors and PowerShell save.
func decodeText(data []byte) (string, error) {
	encoding := unicode.UTF8
	switch {
	case len(data) >= 2 && data[1] == 0:
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(data) >= 2 && data[0] == 0:
		encoding = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u200b", "", "\ufeff", "").Replace(string(decoded)), err
}

// lineError is a problem at a line of a rig file.
type lineError struct {
	line    int
	problem string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.problem) }

func errorAt(line int, format string, args ...any) error {
	return &lineError{line, fmt.Sprintf(format, args...)}
}
