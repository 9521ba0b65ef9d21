// Package ui shows events and results: with colour on a terminal, as plain text
// elsewhere, or as JSON. Results go to standard output and all else to standard
// error. Nothing else in club writes to either.
package ui

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"golang.org/x/term"
)

// UI is one command's terminal.
type UI struct {
	// JSON makes every result a JSON document.
	JSON bool

	in       io.Reader
	out, err *page
	progress *progressView
}

// New returns a UI on the given streams. Close it to end its last step.
func New(in io.Reader, out, err io.Writer) *UI {
	u := &UI{in: in, out: newPage(out), err: newPage(err)}
	u.progress = newProgressView(u.err)
	return u
}

// Close ends the current step, and returns the first error in writing a result.
func (u *UI) Close() error {
	u.progress.settle(true)
	return u.out.failure
}

// show writes a result: value as JSON, or else what draw puts on the page.
func (u *UI) show(value any, draw func(*page)) {
	u.progress.settle(true)
	if !u.JSON {
		draw(u.out)
		return
	}
	encoder := json.NewEncoder(u.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil && u.out.failure == nil {
		u.out.failure = err
	}
}

// Name shows a single name, for scripts.
func (u *UI) Name(name string) {
	u.show(map[string]string{"name": name}, func(p *page) { p.line("%s", name) })
}

// LogLine shows one line of an engine's log. As JSON, it is one object a line.
func (u *UI) LogLine(line string) {
	if !u.JSON {
		u.out.line("%s", line)
		return
	}
	_ = json.NewEncoder(u.out).Encode(map[string]string{"line": line}) // Close reports it
}

// Interactive reports whether there is someone to ask.
func (u *UI) Interactive() bool {
	in, ok := u.in.(*os.File)
	return ok && term.IsTerminal(int(in.Fd())) && u.err.isTerminal()
}

// Confirm asks a question. Anything but yes is no, as are Ctrl-C and no input.
func (u *UI) Confirm(ctx context.Context, question string) bool {
	u.progress.settle(true)
	u.err.write(fmt.Sprintf("%s [y/N] ", clean(question)))
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(u.in).ReadString('\n')
		typed <- line
	}()
	var answer string
	select {
	case answer = <-typed:
	case <-ctx.Done():
	}
	if !strings.HasSuffix(answer, "\n") || !u.err.isTerminal() {
		u.err.line("")
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

func newPage(to io.Writer) *page {
	p := &page{to: to, renderer: lipgloss.NewRenderer(to), fd: -1}
	if file, ok := to.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		p.fd = int(file.Fd())
	}
	return p
}
