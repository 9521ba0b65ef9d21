// Package testkit holds the assertions that all tests share. The folders below
// it hold the stand-ins. None of it is in the shipped binary.
package testkit

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// Bounded returns a context that ends what would hang, so that its test fails with a message.
func Bounded(tb testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(tb.Context(), time.Minute)
	tb.Cleanup(cancel)
	return ctx
}

// Check ends the test on an error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Must gives a call's value, or ends the test on its error:
//
//	data := testkit.Must(os.ReadFile(path))(t)
func Must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		Check(tb, err)
		return value
	}
}

// Equal fails the test with the difference between two values.
func Equal[T any](tb testing.TB, want, got T, options ...cmp.Option) {
	tb.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		tb.Errorf("(-want +got):\n%s", diff)
	}
}

// Contains fails the test for each phrase that the text lacks.
func Contains(tb testing.TB, text string, phrases ...string) {
	tb.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			tb.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}

// ErrorContains fails the test unless there is an error, with every phrase.
func ErrorContains(tb testing.TB, err error, phrases ...string) {
	tb.Helper()
	if err == nil {
		tb.Errorf("got no error, want one that says %q", phrases)
		return
	}
	Contains(tb, err.Error(), phrases...)
}

// WriteFile writes a file and its folders, and returns its path.
func WriteFile[Text string | []byte](tb testing.TB, path string, content Text) string {
	tb.Helper()
	Check(tb, os.MkdirAll(filepath.Dir(path), 0o755))
	Check(tb, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// DebugLog turns --debug on for a test that is not parallel. The function that
// it returns gives the lines so far, each from its message up to the time taken.
func DebugLog(tb testing.TB) func() []string {
	var log bytes.Buffer
	before := slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})))
	tb.Cleanup(func() { slog.SetDefault(before) })
	return func() []string {
		const frame = `(?m)^time=\S+ level=DEBUG msg=| took=\S+$`
		return strings.Split(regexp.MustCompile(frame).ReplaceAllString(strings.TrimSpace(log.String()), ""), "\n")
	}
}
