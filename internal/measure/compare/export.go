package compare

import (
	"bytes"
	_ "embed"
	"encoding/csv"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"club/internal/doctor/redact"
	"club/internal/doctor/report"
	"club/internal/measure/results"
	"club/internal/remedy"
)

// Formats are what Export takes.
var Formats = []string{"markdown", "csv", "html"}

// Export returns the comparison as a file to pass on, without what private knows.
func (c Comparison) Export(format string, private redact.Redactor) ([]byte, error) {
	c = c.without(private)
	switch strings.ToLower(format) {
	case "markdown", "md":
		return c.markdown(), nil
	case "csv":
		return c.csv(), nil
	case "html":
		return c.html()
	}
	err := fmt.Errorf("there is no format %.40q", format)
	return nil, remedy.Attach(err, "use --format with %s", strings.Join(Formats, ", "))
}

func (c Comparison) without(private redact.Redactor) Comparison {
	c.Columns, c.Warnings = slices.Clone(c.Columns), slices.Clone(c.Warnings)
	for i := range c.Columns {
		column := &c.Columns[i]
		for _, text := range []*string{&column.Title, &column.Model, &column.Engine, &column.Rig} {
			*text = private.Text(report.OneLine(*text))
		}
	}
	for i, warning := range c.Warnings {
		c.Warnings[i] = private.Text(report.OneLine(warning))
	}
	return c
}

// Legend explains the changes.
const Legend = "Values are mean ± sample deviation, and changes are against the first run. " +
	"A change is noise unless it is at least 1% and passes Welch's test at 95%; " +
	"it is unsure where a run has a single sample."

func (c Comparison) markdown() []byte {
	header := report.Row{"Figure"}
	rows := []report.Row{{"Model"}, {"Engine"}, {"Rig"}}
	for _, column := range c.Columns {
		header = append(header, report.Escape(column.Title))
		for i, text := range []string{column.Model, column.Engine, column.Rig} {
			rows[i] = append(rows[i], report.Escape(text))
		}
	}
	for _, row := range c.Rows {
		cells := report.Row{report.Escape(row.String())}
		for _, cell := range row.Cells {
			text := cell.Value()
			if change := cell.Change(); change != "" {
				text += " (" + change + ")"
			}
			cells = append(cells, report.Markdown(text))
		}
		rows = append(rows, cells)
	}
	out := bytes.NewBufferString(strings.TrimSpace(report.Table(header, rows)) + "\n\n")
	for _, warning := range c.Warnings {
		fmt.Fprintf(out, "**Warning:** %s.\n\n", report.Escape(warning))
	}
	return append(out.Bytes(), Legend+"\n"...)
}

// csv has one line for each figure of each run, which suits a pivot table.
func (c Comparison) csv() []byte {
	records := [][]string{{
		"run", "shape", "streams", "figure", "unit", "samples",
		"mean", "deviation", "min", "max", "change_percent", "verdict",
	}}
	number := func(value float64) string { return strconv.FormatFloat(value, 'g', 8, 64) }
	for _, row := range c.Rows {
		for i, cell := range row.Cells {
			if cell == nil {
				continue
			}
			change := ""
			if cell.Percent != nil {
				change = strconv.FormatFloat(*cell.Percent, 'f', 2, 64)
			}
			records = append(records, []string{
				noFormula(c.Columns[i].Title), noFormula(row.Shape), strconv.Itoa(max(row.Streams, 1)),
				noFormula(row.Name), noFormula(row.Unit), strconv.Itoa(cell.Samples),
				number(cell.Mean), number(cell.Deviation), number(cell.Min), number(cell.Max),
				change, string(cell.Verdict),
			})
		}
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(records) // it writes to memory
	return out.Bytes()
}

// noFormula keeps a spreadsheet from reading text as a formula, also one that splits
// cells at semicolons.
func noFormula(text string) string {
	parts := strings.Split(report.OneLine(text), ";")
	for i, part := range parts {
		if start := strings.TrimLeft(part, ` "`); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

//go:embed page.html
var pageTemplate string

// chart is one figure as bars, with a group for each number of streams.
type chart struct {
	results.Key
	LowerIsBetter bool
	Rows          []Row
	scale         float64
}

// Percent is a value's place on the chart's axis, which starts at 0.
func (c chart) Percent(value float64) float64 { return value / max(c.scale, 1e-12) * 100 }

// Spread is the width from the least sample to the greatest.
func (c chart) Spread(cell Cell) float64 { return c.Percent(cell.Max - cell.Min) }

func (c Comparison) charts() (charts []chart) {
	for _, row := range c.Rows {
		key := row.Key
		key.Streams = 0
		i := slices.IndexFunc(charts, func(c chart) bool { return c.Key == key })
		if i < 0 {
			i, charts = len(charts), append(charts, chart{Key: key, LowerIsBetter: row.LowerIsBetter})
		}
		charts[i].Rows = append(charts[i].Rows, row)
		for _, cell := range row.Cells {
			if cell != nil {
				charts[i].scale = max(charts[i].scale, cell.Max)
			}
		}
	}
	return charts
}

func (c Comparison) html() ([]byte, error) {
	page, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, struct {
		Comparison
		Charts []chart
		Legend string
	}{c, c.charts(), Legend})
	return out.Bytes(), err
}
