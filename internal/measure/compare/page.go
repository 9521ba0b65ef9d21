package compare

import (
	"bytes"
	_ "embed"
	"html/template"

	"club/internal/measure/results"
)

//go:embed page.html
var pageTemplate string

func (c Comparison) html() ([]byte, error) {
	page, err := template.New("page").Funcs(template.FuncMap{"when": results.When}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, struct {
		Comparison
		Charts                                []chart
		Scatter                               *scatter
		Legend, FrontierTitle, FrontierLegend string
	}{c, c.charts(), scatterOf(c.Frontier), Legend, FrontierTitle, FrontierLegend})
	return out.Bytes(), err
}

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

func (c Comparison) charts() []chart {
	oneFigure := func(a, b Row) bool { return a.Shape == b.Shape && a.quantity() == b.quantity() }
	return each(groups(c.Rows, oneFigure), chartOf)
}

func chartOf(rows []Row) chart {
	c := chart{Key: rows[0].Label(), LowerIsBetter: rows[0].LowerIsBetter, Rows: rows}
	for _, row := range rows {
		for _, cell := range row.Cells {
			if cell != nil {
				c.scale = max(c.scale, cell.Max)
			}
		}
	}
	return c
}
