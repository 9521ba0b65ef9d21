// Package compare sets benchmark runs side by side.
package compare

import (
	"slices"
	"strings"
	"time"

	"club/internal/measure/results"
)

// Comparison holds runs against the first of them.
type Comparison struct {
	Columns []Column `json:"runs"`
	Rows    []Row    `json:"figures"`
	// Frontier has a point for each run with both speeds, if two or more have them.
	Frontier Points `json:"frontier"`
	// Warnings say why the runs may differ for other reasons than their variants.
	Warnings []string `json:"warnings"`
}

// Column describes one run.
type Column struct {
	Name
	Time     time.Time `json:"time"`
	Model    string    `json:"model"`
	Engine   string    `json:"engine,omitempty"`
	Rig      string    `json:"rig,omitempty"`
	Settings Settings  `json:"settings,omitempty"`
	// Notes say what the benchmark left out or shrank, and why.
	Notes []string `json:"notes,omitempty"`
}

// Row is one figure in every run.
type Row struct {
	results.Key
	LowerIsBetter bool `json:"lower_is_better,omitempty"`
	// Cells has nil for a run that lacks the figure.
	Cells []*Cell `json:"values"`
}

// Runs compares runs, of which there must be at least one.
func Runs(runs []results.Run) Comparison {
	names, settings := namesOf(runs), differingSettings(runs)
	c := Comparison{Rows: []Row{}, Frontier: pointsOf(runs, names), Warnings: warnings(runs)}
	for i, run := range runs {
		c.Columns = append(c.Columns, Column{
			Name: names[i], Time: run.Time, Model: run.Model, Engine: run.Engine, Rig: run.Rig(),
			Settings: settings[i], Notes: run.Notes,
		})
		for _, figure := range run.Figures {
			if !slices.ContainsFunc(c.Rows, func(row Row) bool { return row.Key == figure.Key }) {
				c.Rows = append(c.Rows, rowOf(figure, runs))
			}
		}
	}
	return c
}

func rowOf(like results.Figure, runs []results.Run) Row {
	row := Row{Key: like.Key, LowerIsBetter: like.LowerIsBetter, Cells: make([]*Cell, len(runs))}
	for i, run := range runs {
		figure, found := run.Figure(like.Key)
		if !found {
			continue
		}
		cell := &Cell{
			Summary: figure.Summary, Samples: len(figure.Samples),
			PromptTokens: figure.PromptTokens, MaxTokens: figure.MaxTokens,
		}
		if base := row.Cells[0]; base != nil && base.Mean > 1e-12 {
			cell.Percent, cell.Verdict = new((cell.Mean/base.Mean-1)*100), judge(*base, *cell, like.LowerIsBetter)
		}
		row.Cells[i] = cell
	}
	return row
}

// Server describes the model, the engine and the rig in a line.
func (c Column) Server() string {
	known := slices.DeleteFunc([]string{c.Model, c.Engine, c.Rig}, func(part string) bool { return part == "" })
	return strings.Join(known, "; ")
}

// SharedServer is the Server of all runs that have figures, or "" if they differ in it.
func (c Comparison) SharedServer() string {
	var servers []string
	for i, column := range c.Columns {
		if slices.ContainsFunc(c.Rows, func(row Row) bool { return row.Cells[i] != nil }) {
			servers = append(servers, column.Server())
		}
	}
	if len(servers) < 2 || len(slices.Compact(servers)) > 1 {
		return ""
	}
	return servers[0]
}
