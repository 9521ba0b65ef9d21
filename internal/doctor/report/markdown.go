package report

import (
	"regexp"
	"strings"
	"unicode"
)

// Markdown is text that is redacted and escaped already.
type Markdown string

// Plain redacts and escapes a text.
func (w Writer) Plain(text string) Markdown { return Escape(w.Text(text)) }

// productName is for a maker's name of a product, which stays whole even on a
// machine that is named after it.
func (w Writer) productName(text string) Markdown {
	w.Names = nil
	return w.Plain(text)
}

var (
	// A word joiner after @ or # keeps GitHub from notifying a user or an issue.
	markup = strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`,
		"|", `\|`, "~", `\~`, "$", `\$`, "&", `\&`,
		"@", "@&#8288;", "#", `\#&#8288;`, "://", ":&#8288;//", "www.", "www&#8288;.")
	listStart = regexp.MustCompile(`^(\d*)([-+=.)])( |-|=|$)`)
)

// Escape makes a text one line that Markdown shows as it is.
func Escape(text string) Markdown {
	return Markdown(listStart.ReplaceAllString(markup.Replace(OneLine(text)), `$1\$2$3`))
}

// OneLine drops line breaks, and whatever would control a terminal.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "?"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control)
	}), " ")
}

// Row is one line of a table.
type Row []Markdown

// Table lays rows out under a header.
func Table(header Row, rows []Row) string {
	var table strings.Builder
	for i, row := range append([]Row{header}, rows...) {
		for _, cell := range row {
			table.WriteString("| " + string(cell) + " ")
		}
		table.WriteString("|\n")
		if i == 0 {
			table.WriteString(strings.Repeat("|---", len(header)) + "|\n")
		}
	}
	return table.String()
}

// facts lists names with their values, and leaves out those that have none.
func facts(rows ...Row) string {
	var list strings.Builder
	for _, row := range rows {
		if row[1] != "" {
			list.WriteString("- **" + string(row[0]) + ":** " + string(row[1]) + "\n")
		}
	}
	return list.String()
}
