package compare

import (
	"bytes"
	_ "embed"
	"html/template"
	"slices"

	"club/internal/measure/results"
)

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
