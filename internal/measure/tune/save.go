package tune

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"

	"club/internal/engine"
	"club/internal/measure/results"
	"club/internal/remedy"
	"club/internal/variant"
)

// CheckSaving follows Prepare. It refuses a name that no winner could be saved under, such as a parent's.
func (t *Tuner) CheckSaving(name string) error {
	registry := t.Switcher.Planner.Registry
	file, err := registry.Derive(name, "", t.Start.Variant, t.Start.Overrides)
	if err == nil {
		_, err = registry.Draft(name, file)
	}
	if err != nil {
		err = fmt.Errorf("the winner could not be saved as %s: %s", name, remedy.Problems(err)[0].Text)
	}
	return remedy.Attach(err, "give --save another name")
}

// Derive returns the file of a variant that has a report's best settings, and the figures that it got.
func (t *Tuner) Derive(name string, report Report, store results.Store) ([]byte, error) {
	winner, start := *report.Best, report.Trials[0]
	if match := report.Rematch; match != nil {
		winner, start = match.Winner, match.Start
	}
	run, err := store.Find(winner.Run)
	if err != nil {
		return nil, fmt.Errorf("the winner's figures: %w", err)
	}
	measured := variant.Measurement{
		Rig: run.Rig(), Engine: run.Engine, Figures: t.figuresOf(winner, run),
		Note: fmt.Sprintf("%.2f times the start's score for %s, on %s",
			*winner.Score / *start.Score, t.Goal, run.Time.Format(time.DateOnly)),
	}
	if share := t.journal.Work.Share; share < 1 {
		measured.Note += fmt.Sprintf("; requests were %.0f%% of club bench's size", 100*share)
	}
	description := fmt.Sprintf("%s, tuned for %s", t.start.Variant.Name, t.Goal)
	request := t.Start.With(winner.Set...)
	return t.Switcher.Planner.Registry.Derive(name, description, request.Variant, request.Overrides, measured)
}

// figuresOf names them as the built-in variants do.
func (t *Tuner) figuresOf(winner Trial, run results.Run) map[string]json.Number {
	figures := map[string]json.Number{}
	add := func(name string, samples []float64) {
		if len(samples) > 0 {
			figures[name] = json.Number(strconv.FormatFloat(roundedMean(samples), 'f', -1, 64))
		}
	}
	load := t.journal.Work.Load
	add("prose-tps", samplesOf(run, "narrative", 0, "decode"))
	add("code-tps", samplesOf(run, "code", 0, "decode"))
	add("decode-tps", samplesOf(run, "generation", 1, "per-stream"))
	switch t.Goal {
	case engine.ForBatch:
		add(fmt.Sprintf("total-tps-at-%d-streams", load), winner.Samples)
	case engine.ForAgents:
		add(fmt.Sprintf("turns-a-minute-at-%d-agents", load), winner.Samples)
	case engine.ForContext:
		add("context-tokens", winner.Samples)
	}
	if winner.Agreement != nil {
		add("agreement-percent", []float64{*winner.Agreement})
	}
	return figures
}

// roundedMean keeps a decimal only where it says something.
func roundedMean(samples []float64) float64 {
	mean := results.Summarize(samples).Mean
	if mean >= 100 {
		return math.Round(mean)
	}
	return math.Round(10*mean) / 10
}
