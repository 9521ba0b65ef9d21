package ui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"club/internal/measure"
	"club/internal/measure/bench"
	"club/internal/measure/results"
)

// Bench shows one benchmark run.
func (u *UI) Bench(run results.Run) {
	u.show(run, func(p *page) {
		p.line("\n%s", join("  ", p.strong(run.Subject()), text(run.Label), p.faint(run.Engine), powerCap(run)))
		var shapes []string
		for _, figure := range run.Figures {
			shapes = append(shapes, figure.Shape)
		}
		for _, shape := range slices.Compact(shapes) {
			p.benchShape(run, shape)
		}
		p.line("")
		p.benchRemarks("", run)
		if run.ID != "" {
			p.line("Stored as run %s. Set it beside another with: club compare %[1]s OTHER", run.ID)
		}
	})
}

func powerCap(run results.Run) markup {
	limits := run.PowerLimits()
	return when(limits != "", "power cap %s", limits)
}

func (p *page) benchShape(run results.Run, shape string) {
	figures := slices.DeleteFunc(slices.Clone(run.Figures), func(f results.Figure) bool { return f.Shape != shape })
	first, in, streams := figures[0], "in", "streams"
	if shape == bench.Session {
		in, streams = "in at first", "agents"
	}
	p.line("\n%s  %s", p.strong(shape), p.faint(join(", ",
		when(first.PromptTokens > 0, "%s tokens %s", count(first.PromptTokens), in),
		sprintf("up to %s out", count(first.MaxTokens)))))
	if first.Streams > 0 {
		p.byStreams(streams, figures)
		if knee, found := run.Knees[shape]; found {
			p.line("  knee: %s", kneeText(knee, run.Floor))
		}
		return
	}
	rows := []row{p.header("", "mean", "deviation", "CV", "min", "max", "runs")}
	for _, f := range figures {
		cells := row{
			sprintf("%s %s", f.Name, p.faint(f.Unit)), p.strong(reading(f.Mean)), "-", "-",
			reading(f.Min), reading(f.Max), text(len(f.Samples)),
		}
		if len(f.Samples) > 1 {
			cells[2], cells[3] = reading(f.Deviation), sprintf("%.1f%%", 100*f.CV)
		}
		rows = append(rows, cells)
	}
	p.table(2, rows)
}

func (p *page) byStreams(corner string, figures []results.Figure) {
	var means grid
	for _, f := range figures {
		means.set(sprintf("%s %s", f.Name, p.faint(f.Unit)), text(f.Streams), reading(f.Mean))
	}
	p.table(2, means.lay(p, corner))
}

func kneeText(knee int, floor float64) markup {
	if knee == 0 {
		return sprintf("none; no number of streams held %g tok/s each", floor)
	}
	return sprintf("%s, the most that held %g tok/s each", plural(knee, "stream"), floor)
}

// Swept shows a sweep's runs side by side, and err if the original is not back.
func (u *UI) Swept(runs []results.Run, err error) {
	u.show(map[string]any{"runs": runs, "restored": err == nil}, func(p *page) {
		var means grid
		var ids []string
		for _, run := range runs {
			p.sweptColumn(&means, run)
			if run.ID != "" && len(run.Figures) > 0 {
				ids = append(ids, run.ID)
			}
		}
		if len(means.rows) > 0 {
			p.line("")
			p.table(0, means.lay(p, ""))
		}
		p.line("")
		for _, run := range runs {
			p.benchRemarks(sprintf("%s: ", run.Label), run)
		}
		if len(ids) > 1 {
			p.line("Tell gains from noise with: club compare %s", strings.Join(ids, " "))
		}
		if err == nil {
			p.line("The original variant is serving again.")
		}
	})
	if err != nil {
		u.Error(err)
	}
}

func (p *page) sweptColumn(means *grid, run results.Run) {
	column := text(run.Label)
	means.columns = append(means.columns, column)
	for _, f := range run.Figures {
		name := join(" ", text(f.Shape), when(f.Streams > 0, "×%d", f.Streams), text(f.Name), p.faint(f.Unit))
		means.set(name, column, reading(f.Mean))
	}
	for _, shape := range slices.Sorted(maps.Keys(run.Knees)) {
		means.set(sprintf("%s knee %s", shape, p.faint("streams")), column, text(run.Knees[shape]))
	}
	if limits := run.PowerLimits(); limits != "" {
		means.set("power cap", column, text(limits))
	}
}

var benchRemedies = map[measure.Cause]string{
	measure.Died:           "see why in its log; for club's own server: club diagnose",
	measure.Hung:           "restart it; for club's own server: club up --restart",
	measure.ContextRefused: "leave that shape out with --shape, or serve a longer context",
	measure.NoUsage:        "measure the engine itself, or have its proxy pass stream_options on",
}

// benchRemarks gives a run's notes and failures, like failures once.
func (p *page) benchRemarks(prefix markup, run results.Run) {
	for _, note := range run.Notes {
		p.hanging(p.faint("note: "), prefix+text(note))
	}
	times := map[results.Failure]int{}
	for _, f := range run.Failures {
		times[f]++
	}
	for _, f := range run.Failures {
		if n := times[f]; n > 0 {
			what := join(", ", text(f.Shape), when(f.Streams > 0, "%d at once", f.Streams), when(n > 1, "%d times", n))
			p.hanging(p.bad("failed: "), prefix+join(": ", what, text(f.Cause), text(f.Error)))
			p.nextStep(benchRemedies[f.Cause])
			delete(times, f)
		}
	}
	if run.Partial {
		p.line("%s%sinterrupted; the figures are of the requests that had ended", p.wary("warning: "), prefix)
	}
}

// reading has three digits or more, so that a small value does not pass for 0.
func reading(value float64) markup {
	if value >= 999.5 {
		return text(count(int(value + 0.5)))
	}
	if value > 0 && value < 0.001 {
		return "<0.001"
	}
	return text(strings.TrimSuffix(fmt.Sprintf("%#.3g", value), "."))
}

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
