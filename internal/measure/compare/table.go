package compare

import (
	"slices"
	"strconv"
)

// Table is figures laid out for reading.
type Table struct {
	// Corner heads the names of the lines, and Headings their cells.
	Corner   string
	Headings []string
	Lines    []Line
}

// Line is a figure in every run, or a run's figures.
type Line struct {
	Name  string
	Cells []*Cell
}

// Many reports whether the runs are more than a page can hold side by side.
func (c Comparison) Many() bool { return len(c.Columns) > 5 }

// Tables lays the figures out for a page.
func (c Comparison) Tables() []Table {
	if c.Many() {
		return c.ByRun()
	}
	return []Table{c.ByFigure(Name.Heading)}
}

// ByFigure has a line for each figure, and the runs side by side.
func (c Comparison) ByFigure(heading func(Name) string) Table {
	table := Table{Corner: "Figure"}
	for _, column := range c.Columns {
		table.Headings = append(table.Headings, heading(column.Name))
	}
	for _, row := range c.Rows {
		table.Lines = append(table.Lines, Line{row.Label().String(), row.Cells})
	}
	return table
}

// ByRun has a table for each shape and number of streams, with a line for each run that measured it.
func (c Comparison) ByRun() (tables []Table) {
	for _, rows := range groups(c.Rows, func(a, b Row) bool { return a.Shape == b.Shape && a.Streams == b.Streams }) {
		table := Table{Corner: rows[0].Label().Shape, Headings: each(rows, Row.quantity)}
		if streams := rows[0].Streams; streams > 0 {
			table.Corner += " ×" + strconv.Itoa(streams)
		}
		for i, column := range c.Columns {
			cells := each(rows, func(row Row) *Cell { return row.Cells[i] })
			if slices.ContainsFunc(cells, func(cell *Cell) bool { return cell != nil }) {
				table.Lines = append(table.Lines, Line{column.Mark, cells})
			}
		}
		tables = append(tables, table)
	}
	return tables
}

func (r Row) quantity() string {
	if r.Unit == "" {
		return r.Name
	}
	return r.Name + ", " + r.Unit
}

// groups gathers the rows that belong together, in the order of their first.
func groups(rows []Row, together func(a, b Row) bool) (all [][]Row) {
	for _, row := range rows {
		i := slices.IndexFunc(all, func(group []Row) bool { return together(group[0], row) })
		if i < 0 {
			i, all = len(all), append(all, nil)
		}
		all[i] = append(all[i], row)
	}
	return all
}
