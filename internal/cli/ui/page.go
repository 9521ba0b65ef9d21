package ui

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"golang.org/x/term"
)

// page is one output stream. All text that reaches it is cleaned, unless it is
// markup, so that no name, log line or reply can control the terminal.
type page struct {
	to       io.Writer
	renderer *lipgloss.Renderer
	fd       int // -1 unless it is a terminal
	failure  error
}

// markup is text that is clean already, and may have colour.
type markup string

// Write remembers the first error, so that drawing code need not check each line.
func (p *page) Write(data []byte) (int, error) {
	n, err := p.to.Write(data)
	if err != nil && p.failure == nil {
		p.failure = err
	}
	return n, err
}

func (p *page) write(text string) { _, _ = io.WriteString(p, text) }

func (p *page) line(format string, args ...any) { p.write(string(sprintf(format, args...)) + "\n") }

func (p *page) isTerminal() bool { return p.fd >= 0 }

// width is the terminal's as it is now, or 0 where lines may be of any length.
func (p *page) width() int {
	if !p.isTerminal() {
		return 0
	}
	width, _, _ := term.GetSize(p.fd)
	return width
}

func sprintf(format string, args ...any) markup {
	cleaned := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case markup, int, int64, float64:
			cleaned[i] = arg
		default:
			cleaned[i] = clean(fmt.Sprint(arg))
		}
	}
	return markup(fmt.Sprintf(format, cleaned...))
}

func text(value any) markup { return sprintf("%v", value) }

// join leaves out the parts that are empty.
func join(separator string, parts ...markup) markup {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, string(part))
		}
	}
	return markup(strings.Join(kept, separator))
}

// when is the formatted text if the condition holds, and else nothing.
func when(condition bool, format string, args ...any) markup {
	if !condition {
		return ""
	}
	return sprintf(format, args...)
}

// The terminal's own palette, which suits its background.
const (
	red    = lipgloss.Color("1")
	green  = lipgloss.Color("2")
	yellow = lipgloss.Color("3")
	cyan   = lipgloss.Color("6")
)

func (p *page) paint(style lipgloss.Style, value any) markup {
	cleaned := text(value)
	if cleaned == "" {
		return ""
	}
	return markup(style.Renderer(p.renderer).Render(string(cleaned)))
}

func (p *page) good(value any) markup   { return p.paint(lipgloss.NewStyle().Foreground(green), value) }
func (p *page) bad(value any) markup    { return p.paint(lipgloss.NewStyle().Foreground(red), value) }
func (p *page) wary(value any) markup   { return p.paint(lipgloss.NewStyle().Foreground(yellow), value) }
func (p *page) accent(value any) markup { return p.paint(lipgloss.NewStyle().Foreground(cyan), value) }
func (p *page) strong(value any) markup { return p.paint(lipgloss.NewStyle().Bold(true), value) }
func (p *page) faint(value any) markup  { return p.paint(lipgloss.NewStyle().Faint(true), value) }
