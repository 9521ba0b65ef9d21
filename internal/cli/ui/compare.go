package ui

import (
	"cmp"

	"github.com/charmbracelet/x/ansi"

	"club/internal/measure/compare"
	"club/internal/measure/results"
	"club/internal/progress"
)

// pipeWidth is what figures are fitted to where no terminal sets a limit.
const pipeWidth = 120

// Comparison shows runs side by side. The frontier comes last, to stay on the screen after many runs.
func (u *UI) Comparison(c compare.Comparison) {
	u.show(c, func(p *page) {
		p.comparedRuns(c)
		for _, rows := range p.figureTables(c, cmp.Or(p.width(), pipeWidth)) {
			p.line("")
			p.table(0, rows)
		}
		p.line("")
		for _, note := range c.Notes() {
			p.hanging(p.faint("note: "), text(note))
		}
		for _, warning := range c.Warnings {
			p.hanging(p.wary("warning: "), text(warning))
		}
		p.hanging("", p.faint(compare.Legend))
		if len(c.Frontier) > 0 {
			p.frontier(c.Frontier)
		}
	})
}

func (p *page) comparedRuns(c compare.Comparison) {
	shared := c.SharedServer()
	var rows []row
	for _, column := range c.Columns {
		server := when(shared == "", "%s", column.Server())
		rows = append(rows, row{p.strong(column.Mark), join("  ", p.strong(column.AfterMark()), server)})
		if len(column.Settings) > 0 {
			rows = append(rows, row{"", p.accent(column.Settings)})
		}
	}
	p.table(0, rows)
	if shared != "" {
		p.hanging("", sprintf("Measured on %s.", shared))
	}
}

// figureTables has the runs side by side if they fit, under their titles or else their marks.
// Otherwise each run gets a line, in as many tables as its figures need.
func (p *page) figureTables(c compare.Comparison, width int) (tables [][]row) {
	for _, heading := range []func(compare.Name) string{
		compare.Name.Heading,
		func(name compare.Name) string { return name.Mark },
	} {
		table := c.ByFigure(heading)
		rows := p.figures(table, 0, len(table.Headings))
		if tableWidth(rows) <= width {
			return [][]row{rows}
		}
	}
	for _, table := range c.ByRun() {
		for from, to := 0, 1; from < len(table.Headings); from, to = to, to+1 {
			for to < len(table.Headings) && tableWidth(p.figures(table, from, to+1)) <= width {
				to++
			}
			tables = append(tables, p.figures(table, from, to))
		}
	}
	return tables
}

// figures draws some of a table's columns.
func (p *page) figures(table compare.Table, from, to int) []row {
	rows := []row{{p.faint(table.Corner)}}
	for _, line := range table.Lines {
		rows = append(rows, row{text(line.Name)})
	}
	for column := from; column < to; column++ {
		rows[0] = append(rows[0], p.strong(table.Headings[column]))
		widest := 0
		for _, line := range table.Lines {
			widest = max(widest, ansi.StringWidth(line.Cells[column].Value()))
		}
		for i, line := range table.Lines {
			cell := line.Cells[column]
			rows[i+1] = append(rows[i+1], join("  ", pad(text(cell.Value()), widest), p.change(cell)))
		}
	}
	return rows
}

// tableWidth is that of rows that have the same number of cells.
func tableWidth(rows []row) (width int) {
	for column := range rows[0] {
		widest := 0
		for _, cells := range rows {
			widest = max(widest, ansi.StringWidth(string(cells[column])))
		}
		width += widest + columnGap
	}
	return width - columnGap
}

func (p *page) frontier(points compare.Points) {
	p.line("\n%s", p.strong(compare.FrontierTitle))
	rows := []row{p.header("", "ONE USER", "TOTAL", "STREAMS", "RUN", "")}
	for _, point := range points.Ranked() {
		cells := row{p.good(point.Standing())}
		if point.Failed {
			cells = row{p.bad(point.Standing())}
		}
		for _, number := range point.Numbers() {
			cells = append(cells, text(number))
		}
		rows = append(rows, append(cells, p.strong(point.Mark), text(point.AfterMark())))
	}
	p.table(0, rows)
	p.hanging("", p.faint(compare.FrontierLegend))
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
