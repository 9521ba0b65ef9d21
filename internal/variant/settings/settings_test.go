package settings_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"club/internal/testkit"
	"club/internal/variant/settings"
)

func load(t *testing.T, dotenv string, shell ...string) (s settings.Settings, path string, err error) {
	t.Helper()
	path = filepath.Join(t.TempDir(), ".env")
	testkit.WriteFile(t, path, dotenv)
	s, err = settings.Load(shell, path, true)
	return s, path, err
}

func mustLoad(t *testing.T, dotenv string, shell ...string) (settings.Settings, string) {
	t.Helper()
	s, path, err := load(t, dotenv, shell...)
	if err != nil {
		t.Fatalf("%v, from %q", err, dotenv)
	}
	return s, path
}

func TestTheShellWinsOverAnEarlierShellAndTheFile(t *testing.T) {
	s, _ := mustLoad(t, "A=file\nB=file\nC=file\nD=file", "A=shell", "D=")
	later := s.Remembering(map[string]string{"A": "earlier", "B": "earlier"})
	for name, want := range map[string]string{"A": "shell", "B": "earlier", "C": "file", "D": ""} {
		if value, found := later.Lookup(name); value.Text != want || found != (want != "") {
			t.Errorf("%s is %q (found: %t), want %q", name, value.Text, found, want)
		}
	}
	if s.Get("B") != "file" {
		t.Error("Remembering changed the settings it was called on")
	}
}

func TestOnlyAFileThatWasAskedForMustExist(t *testing.T) {
	path := filepath.Join(t.TempDir(), "none")
	if s, err := settings.Load([]string{"A=b"}, path, false); err != nil || s.Get("A") != "b" {
		t.Errorf("A is %q, error %v", s.Get("A"), err)
	}
	if _, err := settings.Load(nil, path, true); err == nil || !strings.HasPrefix(err.Error(), path) {
		t.Errorf("got %v, want an error that names the file", err)
	}
}

func TestARelativePathStartsWhereItWasWritten(t *testing.T) {
	work := t.TempDir()
	t.Chdir(work)
	t.Setenv("HOME", "/home/u")
	s, path := mustLoad(t, "FILE=./models/\nTILDE=~/m", "SHELL_PATH=m")
	for name, want := range map[string]string{
		"FILE": filepath.Dir(path) + "/models", "TILDE": "/home/u/m", "SHELL_PATH": work + "/m", "UNSET": "fallback",
	} {
		if got := s.Path(name, "fallback"); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestDuration(t *testing.T) {
	const refused = 0
	for text, want := range map[string]time.Duration{
		"": time.Hour, "600": 10 * time.Minute, "1.5": 1500 * time.Millisecond, "15m": 15 * time.Minute,
		"0": refused, "-5": refused, "soon": refused, "NaN": refused, "1,5": refused,
	} {
		s, _ := mustLoad(t, "", "WAIT="+text)
		got, err := s.Duration("WAIT", time.Hour)
		if got != want || (err != nil) != (want == refused) ||
			err != nil && !strings.HasPrefix(err.Error(), "WAIT (environment)") {
			t.Errorf("%q gives %v and error %v, want %v", text, got, err, want)
		}
	}
}
