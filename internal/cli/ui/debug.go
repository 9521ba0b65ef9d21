package ui

import (
	"log/slog"
	"strings"
)

// DebugLog returns a logger whose lines go to standard error in turn with the
// progress, so that they neither break its live line nor wait for the terminal.
func (u *UI) DebugLog() *slog.Logger {
	return slog.New(slog.NewTextHandler(debugWriter{u}, &slog.HandlerOptions{Level: slog.LevelDebug}))
}

type debugWriter struct{ *UI }

func (w debugWriter) Write(line []byte) (int, error) {
	w.Report(debugLine(strings.TrimSuffix(string(line), "\n")))
	return len(line), nil
}

type debugLine string

func (l debugLine) String() string { return string(l) }
