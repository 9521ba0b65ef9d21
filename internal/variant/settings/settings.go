// Package settings reads named settings from the environment and a .env file.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"club/internal/host"
	"club/internal/remedy"
)

// FromShell is the Source of a value that the environment gave.
const FromShell = "environment"

// Value is one setting and where it was found.
type Value struct {
	Name, Text string
	Source     string // FromShell, or FILE:LINE
	dir        string // where a relative path starts
}

// Origin names the setting and its source, for messages.
func (v Value) Origin() string { return fmt.Sprintf("%s (%s)", v.Name, v.Source) }

// Settings are the values in force. The zero value has none.
type Settings struct {
	shell, file map[string]Value
	warnings    []string
}

// Load reads the environment and the .env file at path, which need only exist
// when it is required.
func Load(environ []string, path string, required bool) (Settings, error) {
	s := Settings{shell: map[string]Value{}}
	workDir, _ := os.Getwd()
	for _, entry := range environ {
		name, text, _ := strings.Cut(entry, "=")
		if !IsInherited(name, text) {
			s.shell[name] = Value{Name: name, Text: text, Source: FromShell, dir: workDir}
		}
	}
	var err error
	s.file, s.warnings, err = readDotenv(host.AbsPath(path, workDir), s.shell)
	if errors.Is(err, fs.ErrNotExist) && !required {
		err = nil
	}
	return s, err
}

// IsInherited reports whether a variable of the environment is what NVIDIA's images
// and container tools leave there, and so no choice of the user's.
func IsInherited(name, text string) bool {
	namesNoCard := []string{"all", "none", "void", "/var/run/nvidia-container-devices"}
	return name == "NVIDIA_VISIBLE_DEVICES" && slices.Contains(namesNoCard, text)
}

// Lookup returns a setting. The shell's value wins, and an empty one is unset.
func (s Settings) Lookup(name string) (Value, bool) {
	value, found := s.shell[name]
	if !found {
		value = s.file[name]
	}
	value.Text = strings.TrimSpace(value.Text)
	return value, value.Text != ""
}

// Get returns a setting's text, or "".
func (s Settings) Get(name string) string {
	value, _ := s.Lookup(name)
	return value.Text
}

// Path returns a setting as an absolute path, or fallback.
func (s Settings) Path(name, fallback string) string {
	value, found := s.Lookup(name)
	if !found {
		return fallback
	}
	return filepath.Clean(host.AbsPath(value.Text, value.dir))
}

// Duration returns a setting given in seconds or like "15m", or fallback.
func (s Settings) Duration(name string, fallback time.Duration) (time.Duration, error) {
	value, found := s.Lookup(name)
	if !found {
		return fallback, nil
	}
	duration, err := ParseDuration(value.Text)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", value.Origin(), err)
	}
	return duration, nil
}

// Remembering returns the settings with values from an earlier shell added,
// below those of this one.
func (s Settings) Remembering(earlier map[string]string) Settings {
	shell := map[string]Value{}
	for name, text := range earlier {
		if !IsInherited(name, text) { // earlier releases stored these
			shell[name] = Value{Name: name, Text: text, Source: FromShell}
		}
	}
	maps.Copy(shell, s.shell)
	s.shell = shell
	return s
}

// Warnings lists the lines of .env that may not mean what they seem to.
func (s Settings) Warnings() []string { return s.warnings }

// Misspelled warns of names in .env that come close to a known one. Others may
// be meant for another program.
func (s Settings) Misspelled(known []string) []string {
	var warnings []string
	for _, name := range slices.Sorted(maps.Keys(s.file)) {
		if nearest := remedy.DidYouMean(name, known); nearest != "" && !slices.Contains(known, name) {
			warnings = append(warnings, fmt.Sprintf("%s: club has no setting %s%s", s.file[name].Source, name, nearest))
		}
	}
	return warnings
}

// ParseDuration reads a positive time, in seconds or with a unit.
func ParseDuration(text string) (time.Duration, error) {
	withUnit := text
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		withUnit += "s"
	}
	duration, err := time.ParseDuration(withUnit)
	if err != nil || duration <= 0 {
		return 0, fmt.Errorf("%q is not a length of time, such as 600 (seconds) or 10m", text)
	}
	return duration, nil
}
