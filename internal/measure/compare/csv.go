package compare

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"

	"club/internal/doctor/report"
)

// csv has one line for each figure of each run, which suits a pivot table.
func (c Comparison) csv() []byte {
	records := [][]string{{
		"run", "shape", "streams", "figure", "unit", "samples",
		"mean", "deviation", "min", "max", "change_percent", "verdict",
		"prompt_tokens", "max_tokens", "settings", "notes",
	}}
	number := func(value float64) string { return strconv.FormatFloat(value, 'g', 8, 64) }
	for _, row := range c.Rows {
		for i, cell := range row.Cells {
			if cell == nil {
				continue
			}
			column, change := c.Columns[i], ""
			if cell.Percent != nil {
				change = strconv.FormatFloat(*cell.Percent, 'f', 2, 64)
			}
			records = append(records, []string{
				noFormula(column.Title), noFormula(row.Shape), strconv.Itoa(max(row.Streams, 1)),
				noFormula(row.Name), noFormula(row.Unit), strconv.Itoa(cell.Samples),
				number(cell.Mean), number(cell.Deviation), number(cell.Min), number(cell.Max),
				change, string(cell.Verdict), strconv.Itoa(cell.PromptTokens), strconv.Itoa(cell.MaxTokens),
				noFormula(column.Settings.String()), noFormula(strings.Join(column.Notes, ". ")),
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
