package compare

import (
	"cmp"
	"slices"
	"strconv"

	"club/internal/measure/results"
)

// FrontierTitle and FrontierLegend go before and after the points.
const (
	FrontierTitle  = "Speed for one user against total speed"
	FrontierLegend = "Speeds are in tokens a second, and the total is a run's best, at that many streams. " +
		"A run is on the frontier if it had no failure and no other such run beats it in both."
)

// Point is what a run gives one user alone, and all users at best.
type Point struct {
	Name
	// PerStream is at one stream, and Aggregate at Streams.
	PerStream  float64 `json:"per_stream"`
	Aggregate  float64 `json:"aggregate"`
	Streams    int     `json:"streams"`
	OnFrontier bool    `json:"on_frontier"`
	Failed     bool    `json:"failed,omitempty"`
}

// Points are in the order of their runs.
type Points []Point

func pointsOf(runs []results.Run, names []Name) Points {
	var points Points
	for i, run := range runs {
		if point, found := pointOf(run); found {
			point.Name = names[i]
			points = append(points, point)
		}
	}
	if len(points) < 2 {
		return Points{}
	}
	for i, point := range points {
		points[i].OnFrontier = !point.Failed && !slices.ContainsFunc(points, point.losesTo)
	}
	return points
}

func pointOf(run results.Run) (point Point, found bool) {
	point.Failed = len(run.Failures) > 0
	for _, figure := range run.Figures {
		switch {
		case figure.Shape != "generation":
		case figure.Name == "per-stream" && figure.Streams == 1:
			point.PerStream = figure.Mean
		case figure.Name == "aggregate" && figure.Mean > point.Aggregate:
			point.Aggregate, point.Streams = figure.Mean, figure.Streams
		}
	}
	return point, point.PerStream > 0 && point.Aggregate > 0
}

func (p Point) losesTo(other Point) bool {
	return !other.Failed && other.PerStream > p.PerStream && other.Aggregate > p.Aggregate
}

// Ranked has the frontier first, and within each part the fastest for one user.
func (points Points) Ranked() Points {
	return slices.SortedStableFunc(slices.Values(points), func(a, b Point) int {
		switch {
		case a.OnFrontier == b.OnFrontier:
			return cmp.Compare(b.PerStream, a.PerStream)
		case a.OnFrontier:
			return -1
		}
		return 1
	})
}

// Standing is "frontier", "failed" or "".
func (p Point) Standing() string {
	switch {
	case p.OnFrontier:
		return "frontier"
	case p.Failed:
		return "failed"
	}
	return ""
}

// Numbers are the speed for one user, the total and its streams, for a table.
func (p Point) Numbers() []string {
	speed := func(mean float64) string { return results.Summary{Mean: mean}.Text(1) }
	return []string{speed(p.PerStream), speed(p.Aggregate), strconv.Itoa(p.Streams)}
}
