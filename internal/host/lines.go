package host

import (
	"bufio"
	"bytes"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// MaxLineLength is the longest line given whole. A longer one comes in pieces.
const MaxLineLength = 256 << 10

// EachLine calls visit for every line, without its colour codes. A progress bar
// that redraws itself gives a line for each drawing.
func EachLine(log io.Reader, visit func(line string)) error {
	scanner := bufio.NewScanner(log)
	scanner.Buffer(make([]byte, 64<<10), MaxLineLength)
	scanner.Split(splitLines)
	for scanner.Scan() {
		line := scanner.Text()
		if strings.IndexByte(line, ansi.ESC) >= 0 {
			line = ansi.Strip(line)
		}
		visit(line)
	}
	return scanner.Err()
}

func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	full := atEOF || len(data) >= MaxLineLength
	switch {
	case end < 0 && full && len(data) > 0:
		return len(data), data, nil
	case end < 0, data[end] == '\r' && end+1 == len(data) && !full:
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}
