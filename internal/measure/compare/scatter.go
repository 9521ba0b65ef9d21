package compare

import (
	"image"
	"math"
	"slices"
	"strconv"
)

// The chart's units are pixels on a phone. A wider screen enlarges it whole.
const (
	dotRadius   = 5
	letterWidth = 8
	labelHeight = 12
)

// plotArea leaves room for the axes' texts in the viewBox of page.html.
var plotArea = image.Rect(44, 24, 328, 336)

// scatter is the points, laid out for drawing.
type scatter struct {
	Area           image.Rectangle
	XTicks, YTicks []tick
	// Dots have the frontier last, so that no other covers it.
	Dots []dot
}

type tick struct {
	At   int
	Text string
}

type dot struct {
	Point
	At image.Point
	// Label is the middle of the run's mark. A line leads from the dot to its edge.
	Label, LabelEdge image.Point
}

// scatterOf is nil without points.
func scatterOf(points Points) *scatter {
	if len(points) == 0 {
		return nil
	}
	x := axisFor(each(points, func(p Point) float64 { return p.PerStream }), plotArea.Min.X, plotArea.Max.X)
	y := axisFor(each(points, func(p Point) float64 { return p.Aggregate }), plotArea.Max.Y, plotArea.Min.Y)
	dots := each(points.Ranked(), func(p Point) dot {
		return dot{Point: p, At: image.Pt(x.at(p.PerStream), y.at(p.Aggregate))}
	})
	placeLabels(dots)
	slices.Reverse(dots)
	return &scatter{Area: plotArea, XTicks: x.ticks(), YTicks: y.ticks(), Dots: dots}
}

// axis maps the values from least to most onto the places from start to end.
type axis struct {
	least, most, step float64
	start, end        int
}

// axisFor spans the values with a margin. It does not start at 0, where trials would be one blot.
func axisFor(values []float64, start, end int) axis {
	const mostTicks = 6
	least, most := slices.Min(values), slices.Max(values)
	margin := max((most-least)/8, most/100, 0.001)
	a := axis{least: max(0, least-margin), most: most + margin, start: start, end: end}
	rough := (a.most - a.least) / mostTicks
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, round := range []float64{1, 2, 5, 10} {
		a.step = round * power
		if a.step >= rough {
			break
		}
	}
	return a
}

func (a axis) at(value float64) int {
	return a.start + int(math.Round((value-a.least)/(a.most-a.least)*float64(a.end-a.start)))
}

func (a axis) ticks() (ticks []tick) {
	for n := math.Ceil(a.least / a.step); n*a.step <= a.most; n++ {
		ticks = append(ticks, tick{a.at(n * a.step), strconv.FormatFloat(n*a.step, 'g', 6, 64)})
	}
	return ticks
}

// placeLabels puts each mark at the nearest place where it covers no dot and no other mark.
func placeLabels(dots []dot) {
	taken := each(dots, func(d dot) image.Rectangle { return around(d.At, image.Pt(dotRadius, dotRadius)) })
	for i := range dots {
		d := &dots[i]
		half := image.Pt(len(d.Mark)*letterWidth/2+1, labelHeight/2+1)
		box := freePlace(d.At, half, taken)
		taken = append(taken, box)
		d.Label = box.Min.Add(half)
		d.LabelEdge = image.Pt(min(max(d.At.X, box.Min.X), box.Max.X), min(max(d.At.Y, box.Min.Y), box.Max.Y))
	}
}

// freePlace tries ever wider rings around a dot. In a full chart, the box lies on the dot.
func freePlace(at, half image.Point, taken []image.Rectangle) image.Rectangle {
	// The sides come first, since a mark there needs no line to be understood.
	degrees := []float64{0, 180, 270, 90, 330, 30, 210, 150, 300, 60, 240, 120}
	for gap := dotRadius + 2; gap < plotArea.Dy(); gap += dotRadius {
		for _, degree := range degrees {
			sin, cos := math.Sincos(degree * math.Pi / 180)
			box := around(at.Add(image.Pt(int(cos*float64(gap+half.X)), int(sin*float64(gap+half.Y)))), half)
			if box.In(plotArea) && !slices.ContainsFunc(taken, box.Overlaps) {
				return box
			}
		}
	}
	return around(at, half)
}

func around(middle, half image.Point) image.Rectangle {
	return image.Rectangle{Min: middle.Sub(half), Max: middle.Add(half)}
}
