package ui

import (
	"cmp"
	"slices"
)

// grid is a table that is filled cell by cell, and may have gaps.
type grid struct {
	rows, columns []markup
	cells         map[[2]markup]markup
}

func (g *grid) set(name, column, cell markup) {
	if g.cells == nil {
		g.cells = map[[2]markup]markup{}
	}
	if !slices.Contains(g.rows, name) {
		g.rows = append(g.rows, name)
	}
	if !slices.Contains(g.columns, column) {
		g.columns = append(g.columns, column)
	}
	g.cells[[2]markup{name, column}] = cell
}

func (g *grid) lay(p *page, corner string) []row {
	header := row{p.faint(corner)}
	for _, column := range g.columns {
		header = append(header, p.strong(column))
	}
	rows := []row{header}
	for _, name := range g.rows {
		cells := row{name}
		for _, column := range g.columns {
			cells = append(cells, cmp.Or(g.cells[[2]markup{name, column}], "-"))
		}
		rows = append(rows, cells)
	}
	return rows
}
