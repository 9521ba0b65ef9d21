package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"club/internal/engine"
	"club/internal/launch"
	"club/internal/measure/results"
	"club/internal/switcher"
)

// Tuner carries out one order: first Prepare, then Open and Run.
type Tuner struct {
	Order
	Switcher *switcher.Switcher
	// Dir is the folder of the searches' journals.
	Dir string
	// Keep stores a trial's figures.
	Keep func(*results.Run)

	start *launch.Launch
	// startsInPlace is whether the start is what the slot comes back to.
	startsInPlace, slotIsEmpty bool
	// planned counts the changes that are not excluded.
	planned  int
	journal  journal
	lab      *switcher.Lab
	deadline time.Time
}

// Ending says why a search ended.
type Ending string

// After any but Complete, the same order goes on where it ended. TooShort needs a larger budget for that.
const (
	Complete    Ending = "complete"
	OutOfTime   Ending = "out-of-time"
	TooShort    Ending = "too-short"
	Interrupted Ending = "interrupted"
	StartFailed Ending = "start-failed"
)

// Report is what a search has found.
type Report struct {
	Variant string      `json:"variant"`
	Goal    engine.Goal `json:"goal"`
	Unit    string      `json:"unit"`
	// Trials begin with the start, which sets nothing.
	Trials []Trial `json:"trials"`
	// Best is nil unless a trial has proved better than the start.
	Best    *Trial   `json:"best"`
	Rematch *Rematch `json:"rematch,omitempty"`
	Ending  Ending   `json:"ending"`
}

// Open starts the variant if the slot has none to come back to. The caller closes the lab.
func (t *Tuner) Open(ctx context.Context) (context.Context, *switcher.Lab, error) {
	options := switcher.Options{Drain: switcher.DefaultDrainTimeout}
	t.deadline = time.Now().Add(t.Budget)
	if t.slotIsEmpty {
		if _, err := t.Switcher.Switch(ctx, t.Start, options); err != nil {
			return ctx, nil, err
		}
	}
	return t.Switcher.OpenLab(ctx, "tune", options)
}

// Run searches until it is done, the budget is spent or ctx ends. An error means that the start itself failed.
func (t *Tuner) Run(ctx context.Context, lab *switcher.Lab) (Report, error) {
	t.lab = lab
	report := Report{Variant: t.start.Variant.Name, Goal: t.Goal, Unit: t.journal.Work.unit(), Ending: Complete}
	before := max(t.journal.finished(), 1) // the start is no progress
	err := t.seek(ctx, &report)
	report.Trials = append([]Trial{}, t.journal.Trials...)
	switch {
	case ctx.Err() != nil:
		report.Ending, err = Interrupted, nil
	case err != nil:
		report.Ending = StartFailed
	case report.Ending == OutOfTime && t.journal.finished() == before:
		report.Ending = TooShort
	}
	return report, err
}

func (t *Tuner) seek(ctx context.Context, report *Report) error {
	start, err := t.measureStart(ctx)
	if err != nil {
		return err
	}
	for {
		winner, err := climb(t.journal.Knobs, start, func(set engine.Change) (Trial, error) { return t.try(ctx, set) })
		switch {
		case errors.Is(err, errOutOfTime):
			report.Ending = OutOfTime
		case err != nil:
			return err
		}
		if len(winner.Set) == 0 {
			return nil
		}
		if t.Goal == engine.ForContext { // a length has no noise
			report.Best = &winner
			return nil
		}
		match, err := t.rematch(ctx, winner)
		switch {
		case err != nil:
			return err
		case match.Winner.Outcome != Measured:
			// Without it the search comes out differently, mostly from the trials that it has.
			t.record(winner.failing(Failed, fmt.Errorf("at its second boot: %w", match.Winner.why)))
			continue
		case match.Holds:
			report.Best = &winner
		}
		report.Rematch = &match
		return nil
	}
}

func (t *Tuner) measureStart(ctx context.Context) (Trial, error) {
	if len(t.journal.Trials) > 0 {
		return t.journal.Trials[0], nil
	}
	t.lab.Report.Step("The start: %s", t.start.Variant.Name)
	start := t.conduct(ctx, engine.Change{}, trialRounds)
	if ctx.Err() != nil || start.Outcome != Measured {
		return start, startError(ctx, start)
	}
	t.record(start)
	return start, nil
}

func startError(ctx context.Context, start Trial) error {
	return cmp.Or(context.Cause(ctx), fmt.Errorf("the start could not be measured: %w", start.why))
}

// try gives a trial's outcome, from the journal if that has it. An error ends the search.
func (t *Tuner) try(ctx context.Context, set engine.Change) (Trial, error) {
	if trial, found := t.journal.recall(set); found {
		return trial, nil
	}
	if why := t.exclusion(ctx, set); why != nil {
		trial := unsound(set, Excluded, why)
		if ctx.Err() == nil {
			t.journal.enter(trial)
		}
		return trial, context.Cause(ctx)
	}
	lastCall, err := t.lastCall()
	if err != nil {
		return Trial{}, err
	}
	ctx, cancel := context.WithDeadlineCause(ctx, lastCall, errOutOfTime)
	defer cancel()
	t.lab.Report.Step("Trial %d, with %s left: %s", t.journal.finished(), t.timeLeft(), Trial{Set: set}.Title())
	trial := t.conduct(ctx, set, trialRounds)
	if ctx.Err() != nil {
		return Trial{}, context.Cause(ctx)
	}
	t.record(trial)
	return trial, nil
}

func (t *Tuner) record(trial Trial) {
	t.journal.enter(trial)
	t.saveJournal()
	t.lab.Report(Scored{trial, t.journal.Trials[0], t.journal.Work.unit()})
}

// Scored is the event of a trial that has ended.
type Scored struct {
	Trial
	Start Trial
	Unit  string
}

func (s Scored) String() string { return s.Title() + ": " + string(s.Outcome) }
