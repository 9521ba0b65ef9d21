package topology

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var (
	// colourCode also matches a code whose escape byte was lost or spelled out.
	colourCode = regexp.MustCompile(`(\x1b|\^\[|\\e|\\033|\\x1b|[←␛\x{fffd}])?\[[0-9;]*m`)
	gpuLabel   = regexp.MustCompile(`^GPU([0-9]{1,4})$`)
	// otherColumn matches the title of a network card's column, or of an affinity.
	otherColumn = regexp.MustCompile(`^(CPU|NUMA|[A-Z][A-Z0-9_]*[0-9])$`)
)

// table is the GPU rows of one matrix printed by nvidia-smi topo.
type table struct {
	line int
	// titles are the words of the header; the first len(gpus) name GPUs.
	titles []string
	gpus   []int
	rows   []row
}

// row is a line of a table without its label.
type row struct {
	line  int
	cells []string
}

// findTables picks the matrices out of a paste, and skips prompts, notices,
// legends and the rows of network cards.
func findTables(text string) ([]table, error) {
	var tables []table
	for i, line := range strings.Split(colourCode.ReplaceAllString(text, ""), "\n") {
		words := splitWords(line)
		last := len(tables) - 1
		switch {
		case len(words) == 0:
		case last >= 0 && !tables[last].complete():
			if err := tables[last].addRow(i+1, words); err != nil {
				return nil, err
			}
		case isHeader(words):
			found, err := newTable(i+1, words)
			if err != nil {
				return nil, err
			}
			tables = append(tables, found)
		case gpuLabel.MatchString(words[0]) && slices.Contains(words, "X"):
			return nil, errorAt(i+1, "row %s has no column in a header line above it", words[0])
		}
	}
	if i := slices.IndexFunc(tables, func(t table) bool { return !t.complete() }); i >= 0 {
		return nil, errorAt(tables[i].line, "the matrix that begins here has no row for GPU%d", tables[i].nextGPU())
	}
	return tables, nil
}

// splitWords goes by words, not columns, because pasting turns tabs into
// anything. It drops the marks of Markdown quotes, fences and tables.
func splitWords(line string) []string {
	words := strings.FieldsFunc(strings.ToUpper(line), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("|>`", r)
	})
	return slices.DeleteFunc(words, func(word string) bool { return strings.Trim(word, "-:") == "" })
}

func isHeader(words []string) bool {
	return gpuLabel.MatchString(words[0]) && !slices.Contains(words, "X") &&
		(len(words) == 1 || otherColumn.MatchString(words[1]))
}

func newTable(line int, titles []string) (table, error) {
	t := table{line: line, titles: titles}
	for _, title := range titles {
		match := gpuLabel.FindStringSubmatch(title)
		if match == nil {
			break
		}
		index, _ := strconv.Atoi(match[1])
		if len(t.gpus) == MaxCards {
			return t, errorAt(line, "more than the limit of %d cards", MaxCards)
		}
		if len(t.gpus) > 0 && index <= slices.Max(t.gpus) {
			return t, errorAt(line, "column %s is repeated or out of order", title)
		}
		t.gpus = append(t.gpus, index)
	}
	return t, nil
}

func (t *table) complete() bool { return len(t.rows) == len(t.gpus) }
func (t *table) nextGPU() int   { return t.gpus[len(t.rows)] }

func (t *table) addRow(line int, words []string) error {
	position := len(t.rows)
	label, cells := words[0], words[1:]
	switch {
	case label != t.titles[position]:
		return errorAt(line, "expected the row for GPU%d, found %.20q", t.nextGPU(), label)
	case len(cells) < len(t.gpus):
		return errorAt(line, "row %s has %d of its %d cells", label, len(cells), len(t.gpus))
	case cells[position] != "X":
		return errorAt(line, "row %s has %.20q in its own column, expected X", label, cells[position])
	}
	t.rows = append(t.rows, row{line, cells})
	return nil
}
