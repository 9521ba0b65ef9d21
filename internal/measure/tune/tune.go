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

	previewer switcher.Previewer
	start     *launch.Launch
	// startsInPlace is whether the start is what the slot comes back to.
	startsInPlace, slotIsEmpty bool
	// planned counts the changes that are not excluded.
	planned  int
	journal  journal
	lab      *switcher.Lab
	deadline time.Time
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

// Run searches until it is done, the budget is spent or ctx ends. An error is a fault that no setting has caused.
func (t *Tuner) Run(ctx context.Context, lab *switcher.Lab) (Report, error) {
	t.lab = lab
	report := Report{Variant: t.start.Variant.Name, Goal: t.Goal, Unit: t.journal.Work.unit(), Ending: Complete}
	before := t.journal.progress()
	inTime, cancel := context.WithDeadlineCause(ctx, t.searchEnd(), errOutOfTime)
	defer cancel()
	err := t.seek(inTime, &report)
	report.Trials = append([]Trial{}, t.journal.Trials...)
	switch {
	case ctx.Err() != nil:
		report.Ending = Interrupted
		return report, nil
	case errors.Is(err, errOutOfTime):
		report.Ending, report.LeastBudget = OutOfTime, t.largerBudget()
		if report.LeastBudget > 0 || t.journal.progress() == before {
			report.Ending = TooShort
		}
	case err != nil:
		report.Ending = Fault
		return report, err
	}
	report.crown(&t.journal)
	return report, nil
}

func (t *Tuner) seek(ctx context.Context, report *Report) error {
	start, err := t.measureStart(ctx)
	if err != nil {
		return err
	}
	try := func(set engine.Change) (Trial, error) { return t.try(ctx, set) }
	for {
		leader, stop := climb(t.journal.Knobs, start, try)
		switch {
		case stop != nil && !errors.Is(stop, errOutOfTime), len(leader.Set) == 0:
			return stop
		case t.Goal == engine.ForContext: // a length has no noise
			report.Best = &leader
			return stop
		}
		match, err := t.rematch(ctx, leader)
		if err != nil {
			return err
		}
		if match.Winner.Outcome == Measured {
			report.Rematch = &match
			return stop
		}
		// Without it the search comes out differently, mostly from the trials that it has.
		t.record(leader.failing(Failed, fmt.Errorf("at its second boot: %w", match.Winner.why)))
	}
}

func (t *Tuner) measureStart(ctx context.Context) (Trial, error) {
	if len(t.journal.Trials) > 0 {
		return t.journal.Trials[0], nil
	}
	t.lab.Report.Step("The start: %s", t.start.Variant.Name)
	start := t.conduct(ctx, engine.Change{}, trialRounds)
	if ctx.Err() != nil || start.Outcome != Measured {
		return start, faultOf(ctx, start)
	}
	t.record(start)
	return start, nil
}

func faultOf(ctx context.Context, trial Trial) error {
	return cmp.Or(context.Cause(ctx), fmt.Errorf("%s could not be measured: %w", trial.Title(), trial.why))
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
	switch stop := context.Cause(ctx); {
	case errors.Is(stop, errOutOfTime):
		t.record(unsound(set, CutOff, stop))
	case stop == nil:
		t.record(trial)
	}
	return trial, context.Cause(ctx)
}

func (t *Tuner) record(trial Trial) {
	t.journal.enter(trial)
	t.saveJournal()
	t.lab.Report(Scored{trial, t.journal.Trials[0], t.journal.Work.unit()})
}
