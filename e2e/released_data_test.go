package e2e

// The tests named TestReleased hold club to its promise: commands, flags, settings, JSON fields, exit codes and routes
// keep working, and what users stored opens whole. They know club only as a binary, so that no change to its code can
// carry them along. See testdata/released/README.md.

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"club/internal/testkit"
)

func releasedPath(name string) string { return filepath.Join("testdata", "released", name) }

// section is the text of a data file from one "-- name --" line to the next.
type section struct{ name, text string }

func (s section) lines() []string {
	return strings.FieldsFunc(s.text, func(r rune) bool { return r == '\n' })
}

func (s section) String() string { return "-- " + s.name + " --\n" + s.text }

var sectionTitle = regexp.MustCompile(`(?m)^-- (.+) --\n`)

// releasedSections reads a data file. What precedes its first section is a comment.
func releasedSections(tb testing.TB, file string) []section {
	tb.Helper()
	data := string(testkit.Must(os.ReadFile(releasedPath(file)))(tb))
	texts := sectionTitle.Split(data, -1)[1:]
	var sections []section
	for i, title := range sectionTitle.FindAllStringSubmatch(data, -1) {
		sections = append(sections, section{title[1], texts[i]})
	}
	if len(sections) == 0 {
		tb.Fatalf("%s has no sections", file)
	}
	return sections
}

func releasedSection(tb testing.TB, file, name string) section {
	tb.Helper()
	for _, s := range releasedSections(tb, file) {
		if s.name == name && s.text != "" {
			return s
		}
	}
	tb.Fatalf("%s has nothing under %q", file, name)
	return section{}
}
