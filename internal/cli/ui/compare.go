package ui

import (
	"club/internal/measure/compare"
	"club/internal/measure/results"
	"club/internal/progress"
)

// Comparison shows runs side by side.
func (u *UI) Comparison(c compare.Comparison) {
	u.show(c, func(p *page) {
		header := row{""}
		for i, column := range c.Columns {
			about := join("; ", text(column.Model), text(column.Engine), text(column.Rig))
			p.hanging(sprintf("%s  ", p.strong(column.Title)), about)
			header = append(header, p.strong(column.Title))
			if i > 0 {
				header = append(header, "")
			}
		}
		rows := []row{append(header, "")}
		for _, r := range c.Rows {
			cells := row{text(r.String())}
			for i, cell := range r.Cells {
				cells = append(cells, text(cell.Value()))
				if i > 0 {
					cells = append(cells, p.change(cell))
				}
			}
			rows = append(rows, append(cells, ""))
		}
		p.line("")
		p.table(0, rows)
		p.line("")
		for _, warning := range c.Warnings {
			p.hanging(p.wary("warning: "), text(warning))
		}
		p.hanging("", p.faint(compare.Legend))
	})
}

func (p *page) change(cell *compare.Cell) markup {
	switch {
	case cell != nil && cell.Verdict == compare.Better:
		return p.good(cell.Change())
	case cell != nil && cell.Verdict == compare.Worse:
		return p.bad(cell.Change())
	}
	return p.faint(cell.Change())
}

// StoredRuns lists the benchmark runs that can be compared.
func (u *UI) StoredRuns(runs []results.Run, damaged []error) {
	for _, err := range damaged {
		u.Report(progress.Warning(err.Error()))
	}
	u.show(append([]results.Run{}, runs...), func(p *page) {
		if len(runs) == 0 {
			p.line("No run is stored yet.")
			p.nextStep("measure one with: club bench")
			return
		}
		rows := []row{p.header("ID", "WHEN", "WHAT")}
		for _, run := range runs {
			failures := when(len(run.Failures) > 0, "%s", plural(len(run.Failures), "failure"))
			what := join(" ", p.strong(run.Subject()), text(run.Label), p.faint(run.Rig()), p.bad(failures))
			rows = append(rows, row{text(run.ID), text(results.When(run.Time)), what})
		}
		p.table(0, rows)
		p.nextStep("compare two with: club compare ID ID")
	})
}

// Export writes a file's content as the result, or says where it was saved.
func (u *UI) Export(content []byte, savedAs string) {
	u.progress.settle(true)
	if savedAs == "" {
		u.out.write(string(content))
	} else {
		u.show(map[string]string{"path": savedAs}, func(p *page) { p.line("Saved %s", savedAs) })
	}
}
