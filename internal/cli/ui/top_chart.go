package ui

import (
	"math"
	"slices"
	"strings"

	"club/internal/measure/watch"
	"club/internal/topology"
)

const (
	chartLabelWidth = 12
	chartValueWidth = 12
	chartScaleWidth = 7
	// From this width on, charts stand two abreast.
	twoChartsWidth = 130
	chartGap       = 4
)

var chartBlocks = []rune(" ▁▂▃▄▅▆▇█")

// topChart is one figure and its sparkline.
type topChart struct {
	label, format string
	// ceiling is the least that a full bar stands for; the highest figure in view raises it.
	ceiling float64
	rows    int
	value   func(watch.Sample) *float64
}

func cardCharts(card topology.Usage) []topChart {
	of := func(figure func(topology.Usage) *int) func(watch.Sample) *float64 {
		return func(s watch.Sample) *float64 {
			if i := slices.IndexFunc(s.Cards, func(c topology.Usage) bool { return c.Index == card.Index }); i >= 0 {
				return asFloat(figure(s.Cards[i]))
			}
			return nil
		}
	}
	limit := float64(card.PowerLimitWatts)
	return []topChart{
		{"  Load", "%.0f%%", 100, 1, of(func(c topology.Usage) *int { return c.LoadPercent })},
		{"  Power", "%.0f W", limit, 1, of(func(c topology.Usage) *int { return c.PowerWatts })},
	}
}

func asFloat(n *int) *float64 {
	if n == nil {
		return nil
	}
	return new(float64(*n))
}

// grid lays charts out in one or two columns. Neighbours must have as many rows.
func (f topFrame) grid(charts []topChart, spaced bool) (lines []markup) {
	columns := 1
	if f.width >= twoChartsWidth {
		columns = 2
	}
	width := (f.width - (columns-1)*chartGap) / columns
	for abreast := range slices.Chunk(charts, columns) {
		if spaced && lines != nil {
			lines = append(lines, "")
		}
		block := f.chart(abreast[0], width)
		for _, neighbour := range abreast[1:] {
			for i, line := range f.chart(neighbour, width) {
				block[i] = pad(block[i], width+chartGap) + line
			}
		}
		lines = append(lines, block...)
	}
	return lines
}

// chart has its figure beside the bottom row, and its scale beside the top one.
func (f topFrame) chart(c topChart, width int) (lines []markup) {
	room := max(0, width-chartLabelWidth-chartValueWidth-chartScaleWidth-2)
	var values []*float64
	ceiling, seen := c.ceiling, false
	for _, s := range lastOf(f.history, room) {
		value := c.value(s)
		values = append(values, value)
		if value != nil {
			ceiling, seen = max(ceiling, *value), true
		}
	}
	ceiling = math.Ceil(ceiling)
	now := orDash(ifKnown(c.format, c.value(f.history[len(f.history)-1])))
	for row := c.rows - 1; row >= 0; row-- {
		lead := pad("", chartLabelWidth+chartValueWidth)
		if row == 0 {
			lead = pad(text(c.label), chartLabelWidth) + f.p.strong(sprintf("%*s", chartValueWidth, now))
		}
		bars := pad("", room-len(values)) + f.p.accent(sparkRow(values, ceiling, row, c.rows))
		lines = append(lines, lead+"  "+bars+f.p.faint(when(row == c.rows-1 && seen && ceiling > 0, " %.0f", ceiling)))
	}
	return lines
}

// sparkRow draws one row of a chart, counted from the bottom. An unknown value
// leaves a gap, zero is a line, and anything more has a bar.
func sparkRow(values []*float64, ceiling float64, row, rows int) string {
	const steps = 8
	var bars strings.Builder
	for _, value := range values {
		switch {
		case value != nil && *value > 0:
			eighths := int(math.Ceil(*value / ceiling * float64(rows*steps)))
			bars.WriteRune(chartBlocks[min(steps, max(0, eighths-row*steps))])
		case value != nil && row == 0:
			bars.WriteByte('_')
		default:
			bars.WriteByte(' ')
		}
	}
	return bars.String()
}
