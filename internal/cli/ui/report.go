package ui

import (
	"strings"

	"club/internal/doctor/report"
)

// RigReport shows a report, or only where it is if it was saved to a file.
func (u *UI) RigReport(r report.Report, file string) {
	u.show(struct {
		report.Report
		Markdown string `json:"markdown"`
		File     string `json:"file,omitempty"`
	}{r, r.Markdown(), file}, func(p *page) {
		if file != "" {
			p.line("Wrote %s. Read it before you post it.", file)
			return
		}
		for line := range strings.Lines(r.Markdown()) {
			p.line("%s", strings.TrimSuffix(line, "\n"))
		}
	})
}
