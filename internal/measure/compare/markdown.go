package compare

import (
	"slices"
	"strings"

	"club/internal/doctor/report"
)

func (c Comparison) markdown() []byte {
	blocks := []string{c.markdownRuns()}
	if server := c.SharedServer(); server != "" {
		blocks = append(blocks, "Measured on "+string(report.Escape(server))+".")
	}
	if len(c.Frontier) > 0 {
		blocks = append(blocks, "**"+FrontierTitle+"**", c.Frontier.markdown(), FrontierLegend)
	}
	blocks = append(blocks, each(c.Tables(), Table.markdown)...)
	for _, note := range c.Notes() {
		blocks = append(blocks, "**Note:** "+string(report.Escape(note))+".")
	}
	for _, warning := range c.Warnings {
		blocks = append(blocks, "**Warning:** "+string(report.Escape(warning))+".")
	}
	return []byte(strings.Join(append(blocks, Legend), "\n\n") + "\n")
}

// markdownRuns leaves out the columns that would say the same of every run.
func (c Comparison) markdownRuns() string {
	lines := [][]string{{"Run", "Name"}}
	for _, column := range c.Columns {
		lines = append(lines, []string{column.Mark, column.AfterMark()})
	}
	add := func(heading string, text func(Column) string) {
		lines[0] = append(lines[0], heading)
		for i, column := range c.Columns {
			lines[i+1] = append(lines[i+1], text(column))
		}
	}
	if c.SharedServer() == "" {
		add("Model, engine and rig", Column.Server)
	}
	if slices.ContainsFunc(c.Columns, func(column Column) bool { return len(column.Settings) > 0 }) {
		add("Settings that differ", func(column Column) string { return column.Settings.String() })
	}
	return markdownTable(lines)
}

func (points Points) markdown() string {
	lines := [][]string{{"Run", "One user", "Total", "Streams", "Standing"}}
	for _, point := range points.Ranked() {
		lines = append(lines, slices.Concat([]string{point.Heading()}, point.Numbers(), []string{point.Standing()}))
	}
	return markdownTable(lines)
}

func (t Table) markdown() string {
	lines := [][]string{append([]string{t.Corner}, t.Headings...)}
	for _, line := range t.Lines {
		texts := []string{line.Name}
		for _, cell := range line.Cells {
			text := cell.Value()
			if change := cell.Change(); change != "" {
				text += " (" + change + ")"
			}
			texts = append(texts, text)
		}
		lines = append(lines, texts)
	}
	return markdownTable(lines)
}

// markdownTable escapes every text. The first line is the header.
func markdownTable(lines [][]string) string {
	rows := each(lines, func(texts []string) report.Row { return each(texts, report.Escape) })
	return strings.TrimSpace(report.Table(rows[0], rows[1:]))
}
