package ui

import (
	"strings"

	"club/internal/author/importer"
)

// ImportDraft shows an imported variant's file, whose comments hold the notes.
func (u *UI) ImportDraft(result importer.Result) {
	u.show(result, func(p *page) {
		for line := range strings.Lines(result.File) {
			p.line("%s", strings.TrimSuffix(line, "\n"))
		}
	})
}

// Imported shows how a saved variant differs from its source.
func (u *UI) Imported(result importer.Result, saved Saved) {
	saved.File = ""
	value := struct {
		Saved
		Extends string `json:"extends"`
		Service string `json:"service,omitempty"`
		importer.Notes
	}{saved, result.Extends, result.Service, result.Notes}
	u.show(value, func(p *page) {
		for _, section := range result.Sections() {
			p.line("%s", p.strong(section.Title))
			for _, line := range section.Lines {
				p.hanging("  - ", text(line))
			}
			p.line("")
		}
		p.saved(saved)
	})
}
