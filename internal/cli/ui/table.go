package ui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const (
	columnGap = 2
	// With less room than this, the last column gets lines of its own.
	narrowestColumn = 24
)

type row []markup

func (p *page) header(titles ...string) row {
	var cells row
	for _, title := range titles {
		cells = append(cells, p.faint(title))
	}
	return cells
}

// table aligns columns, and wraps each row's last cell to the terminal.
func (p *page) table(indent int, rows []row) {
	var widths []int
	for _, cells := range rows {
		for i, cell := range cells[:len(cells)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], ansi.StringWidth(string(cell)))
		}
	}
	for _, cells := range rows {
		lead := []markup{pad("", indent)}
		for i, cell := range cells[:len(cells)-1] {
			lead = append(lead, pad(cell, widths[i]+columnGap))
		}
		p.hanging(join("", lead...), cells[len(cells)-1])
	}
}

// hanging writes lead, then body wrapped so that it keeps to its own column.
func (p *page) hanging(lead, body markup) {
	indent, width := ansi.StringWidth(string(lead)), p.width()
	if width > 0 && indent+ansi.StringWidth(string(body)) > width {
		if width-indent < narrowestColumn {
			p.write(strings.TrimRight(string(lead), " ") + "\n")
			lead, indent = "    ", 4
		}
		body = markup(strings.ReplaceAll(wrap(string(body), width-indent), "\n", "\n"+strings.Repeat(" ", indent)))
	}
	p.write(strings.TrimRight(string(lead+body), " ") + "\n")
}

// wrap breaks at spaces only: paths and flags must stay whole to be copied.
func wrap(text string, width int) string {
	var out strings.Builder
	column := 0
	for i, word := range strings.Split(text, " ") {
		length := ansi.StringWidth(word)
		if i > 0 && column+1+length > width {
			out.WriteByte('\n')
			column = 0
		} else if i > 0 {
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += length
	}
	return out.String()
}

func pad(cell markup, width int) markup {
	return cell + markup(strings.Repeat(" ", max(0, width-ansi.StringWidth(string(cell)))))
}

// facts lists labelled values, leaving out the empty ones. They are never
// wrapped, since many are there to be copied.
func (p *page) facts(pairs ...row) {
	width := 0
	for _, pair := range pairs {
		width = max(width, len(pair[0]))
	}
	for _, pair := range pairs {
		if pair[1] != "" {
			p.line("  %s%s", pad(p.faint(pair[0]), width+columnGap), pair[1])
		}
	}
}
