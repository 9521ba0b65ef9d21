// Package report describes a rig and what ran on it, in Markdown that is safe
// to post in public.
package report

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"club/internal/doctor/redact"
	"club/internal/host"
	"club/internal/remedy"
)

const title = "# Rig report\n"

// Report is a page of sections.
type Report struct {
	Sections []Section `json:"sections"`
}

// Section is one part of a report. A Writer makes its Markdown.
type Section struct {
	Title    string `json:"title"`
	Markdown string `json:"markdown"`
}

// New reports on a machine and the last run of a variant on it. Further
// sections, such as a benchmark, follow these.
func New(w Writer, m Machine, run Run, further ...Section) Report {
	sections := []Section{m.system(w), m.cards(w), run.variant(w), run.gate(w)}
	return Report{Sections: append(sections, further...)}
}

// Markdown returns the whole page.
func (r Report) Markdown() string {
	var page strings.Builder
	for _, section := range r.Sections {
		page.WriteString("\n" + section.String())
	}
	return title + page.String()
}

func (s Section) String() string {
	return fmt.Sprintf("## %s\n\n%s\n", Escape(s.Title), strings.TrimSpace(s.Markdown))
}

// CheckOutput refuses a path that is taken, unless force allows replacing a file.
func CheckOutput(path string, force bool) error {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return remedy.Attach(fmt.Errorf("%s is not a plain file", path), "name a file, such as: --output report.md")
	case !force:
		return remedy.Attach(fmt.Errorf("%s exists already", path), "name another file, or add --force to replace it")
	}
	return nil
}

// Save writes the page to a file.
func (r Report) Save(path string) error {
	if err := host.WriteFile(path, []byte(r.Markdown()), 0o644); err != nil {
		return remedy.Attach(fmt.Errorf("write %s: %w", path, err), "name a file in a folder that you can write to")
	}
	return nil
}

// Writer makes text that came from users, models and machines fit for a report.
type Writer struct{ redact.Redactor }
