package ui

import (
	"bytes"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"club/internal/measure/watch"
)

// topHistory is more samples than any terminal has columns.
const topHistory = 1000

// topScreen takes over the terminal, and gives it back in End.
type topScreen struct {
	p       *page
	resized chan os.Signal
	restore func()

	mu      sync.Mutex
	history []watch.Sample
	ended   bool
}

func newTopScreen(in io.Reader, p *page, quit func()) *topScreen {
	t := &topScreen{p: p, resized: make(chan os.Signal, 1), restore: listenForQuit(in, quit)}
	p.write(ansi.SetAltScreenSaveCursorMode + ansi.HideCursor)
	signal.Notify(t.resized, syscall.SIGWINCH)
	go func() {
		for range t.resized {
			t.draw()
		}
	}()
	t.draw()
	return t
}

// listenForQuit reads keys as they are typed, if there is a keyboard.
func listenForQuit(in io.Reader, quit func()) (restore func()) {
	keyboard, ok := in.(*os.File)
	if !ok {
		return func() {}
	}
	before, err := term.MakeRaw(int(keyboard.Fd()))
	if err != nil {
		return func() {}
	}
	go func() {
		defer quit()
		const quitKeys = "qQ\x03\x04" // with Ctrl-C and Ctrl-D
		for keys := make([]byte, 64); ; {
			if n, err := keyboard.Read(keys); err != nil || bytes.ContainsAny(keys[:n], quitKeys) {
				return
			}
		}
	}()
	return func() { _ = term.Restore(int(keyboard.Fd()), before) }
}

func (t *topScreen) Add(s watch.Sample) {
	t.mu.Lock()
	t.history = append(lastOf(t.history, topHistory-1), s)
	t.mu.Unlock()
	t.draw()
}

func (t *topScreen) draw() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ended {
		return
	}
	width, height, _ := term.GetSize(t.p.fd)
	if width <= 0 || height <= 0 {
		width, height = 80, 24
	}
	// Each line is drawn over the last frame's: clearing the screen would flicker.
	lines := topFrame{t.p, t.history, width - 1, height}.lines()
	t.p.write(ansi.CursorHomePosition + strings.Join(lines, ansi.EraseLineRight+"\r\n") + ansi.EraseScreenBelow)
}

func (t *topScreen) End(summary watch.Summary) {
	signal.Stop(t.resized)
	close(t.resized)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ended = true
	t.p.write(ansi.ShowCursor + ansi.ResetAltScreenSaveCursorMode)
	t.restore()
	if summary.Samples > 0 {
		t.p.topSummary(summary)
	}
}

func lastOf[T any](list []T, n int) []T { return list[max(0, len(list)-max(0, n)):] }
