package settings

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/compose-spec/compose-go/v2/dotenv"

	"club/internal/remedy"
	"club/internal/textfile"
)

// MaxDotenvLines bounds a .env file. Each line can refer to those above it.
const MaxDotenvLines = 2000

var assignment = regexp.MustCompile(`^\s*(?:export\s+)?([\w.-]+)\s*[=:]`)

// readDotenv reads a file with Compose's own parser.
func readDotenv(path string, shell map[string]Value) (map[string]Value, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(string(data), "\n")
	if len(lines) > MaxDotenvLines {
		return nil, fmt.Errorf("%s: longer than the limit of %d lines", path, MaxDotenvLines)
	}
	parse := func(lines []string) (map[string]string, error) {
		return dotenv.UnmarshalWithLookup(strings.Join(lines, "\n"), func(name string) (string, bool) {
			value, found := shell[name]
			return value.Text, found
		})
	}
	texts, err := parse(lines)
	if err != nil {
		// The parser's message quotes the line, which may hold a token.
		good := len(lines)
		for ; err != nil; _, err = parse(lines[:good]) {
			good--
		}
		return nil, remedy.Attach(fmt.Errorf("%s:%d: cannot read this line", path, good+1),
			"write it as NAME=value, with any quotes closed")
	}

	values := map[string]Value{}
	for i, line := range lines {
		if match := assignment.FindStringSubmatch(line); match != nil {
			name := match[1]
			values[name] = Value{Name: name, Text: texts[name], Source: fmt.Sprintf("%s:%d", path, i+1), dir: filepath.Dir(path)}
		}
	}
	return values, nil
}
