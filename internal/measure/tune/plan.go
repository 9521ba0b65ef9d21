package tune

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"club/internal/engine"
	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/switcher"
	"club/internal/variant"
)

// Plan is what a search will do.
type Plan struct {
	Variant string `json:"variant"`
	// Command launches the start.
	Command string      `json:"command"`
	Goal    engine.Goal `json:"goal"`
	// Running is the variant that will be away.
	Running string `json:"running,omitempty"`
	// Score says in words what is measured.
	Score string `json:"score"`
	Knobs []Knob `json:"knobs"`
	// Excluded are the changes that the start cannot take, though it may after another.
	Excluded []Trial `json:"excluded"`
	// Boots is how many there are if every change is tried once, and BootSeconds what the last one took.
	Boots       int     `json:"boots"`
	BootSeconds float64 `json:"boot_seconds,omitempty"`
	Budget      float64 `json:"budget_seconds"`
	// Finished counts the trials that are kept from an earlier search, which began at Since.
	Finished int       `json:"finished_trials,omitempty"`
	Since    time.Time `json:"since,omitzero"`
}

// Prepare changes nothing. It refuses an order that has passed Check, but that leaves nothing to try.
func (t *Tuner) Prepare(ctx context.Context) (Plan, error) {
	t.Switcher.Report.Step("Planning")
	t.previewer = t.Switcher.Previewer()
	status, err := t.Switcher.Status(ctx)
	if err != nil {
		return Plan{}, err
	}
	if err := t.findStart(ctx, status); err != nil {
		return Plan{}, err
	}
	if err := t.openJournal(ctx); err != nil {
		return Plan{}, err
	}
	plan := Plan{
		Variant: t.start.Variant.Name, Command: t.Start.Command(t.Switcher.Slot), Goal: t.Goal,
		Score: t.journal.Work.String(), Knobs: t.journal.Knobs, Excluded: []Trial{},
		BootSeconds: t.bootTime().Seconds(), Budget: t.Budget.Seconds(), Finished: t.journal.finished(),
	}
	if !status.Since.IsZero() {
		plan.Running = status.Variant
	}
	if plan.Finished > 0 {
		plan.Since = t.journal.Began
	}
	for _, knob := range plan.Knobs {
		for _, change := range knob.Changes {
			if why := t.exclusion(ctx, change); why != nil {
				plan.Excluded = append(plan.Excluded, unsound(change, Excluded, why))
			} else {
				t.planned++
			}
		}
	}
	plan.Boots = t.boots(t.planned)
	if ctx.Err() != nil || plan.Finished > 0 {
		return plan, ctx.Err()
	}
	return plan, t.checkPlan(plan)
}

// findStart takes a variant as it runs, with the overrides that it was given.
func (t *Tuner) findStart(ctx context.Context, status switcher.Status) error {
	t.slotIsEmpty = status.Container == ""
	unnamed := t.Start
	unnamed.Variant = ""
	asItRuns, err := t.Switcher.Recall(ctx, unnamed)
	if err == nil && !t.slotIsEmpty && t.means(ctx, asItRuns.Variant, status.Variant) {
		t.Start = asItRuns
	}
	preview, err := t.previewer.Preview(ctx, t.Start, switcher.Options{})
	if err != nil {
		return err
	}
	t.start, t.Start = preview.Launch, withName(t.Start, preview.Launch.Request)
	t.startsInPlace = preview.Unchanged || t.slotIsEmpty
	if task := t.start.Engine().TaskOf(t.start.Variant); task != variant.Chat {
		err := fmt.Errorf("only chat models can be tuned, and the task of %s is %s", preview.Variant, task)
		return remedy.Attach(err, "name another variant; see them all with: club list")
	}
	// The server would be away for the download, and without the files less can be excluded.
	if len(preview.Downloads) > 0 {
		err := fmt.Errorf("%s needs downloads first: %s", preview.Variant, strings.Join(preview.Downloads, ", "))
		return remedy.Attach(err, "see that it works with: %s", t.Start.Command(t.Switcher.Slot))
	}
	return nil
}

// means reports whether the order names a launched variant. One from a file also goes by its title.
func (t *Tuner) means(ctx context.Context, reference, title string) bool {
	v, err := t.Switcher.Planner.Resolve(ctx, t.Start)
	if err != nil {
		return t.Start.Variant == title
	}
	return t.Start.Reference(v) == reference
}

// withName takes over what was recalled for a request that names no variant, since trials change what would be.
func withName(typed, planned launch.Request) launch.Request {
	if typed.Variant == "" || typed.Variant == switcher.Back {
		return planned
	}
	return typed
}

// exclusion says why a change is not worth a boot, or is nil.
func (t *Tuner) exclusion(ctx context.Context, change engine.Change) error {
	request := t.Start.With(change...)
	request.Park = launch.ParkOff
	preview, err := t.previewer.Preview(ctx, request, switcher.Options{})
	switch {
	case err != nil:
		return err
	case len(preview.Downloads) > 0:
		return fmt.Errorf("it needs downloads first: %s", strings.Join(preview.Downloads, ", "))
	case request.Link != t.Start.Link && len(preview.Launch.Cards) < 2:
		return errors.New("a link is between two or more cards")
	}
	if err := t.checkLonger(ctx, change); err != nil {
		return err
	}
	for _, flaw := range preview.Launch.Flaws {
		if !slices.Contains(t.start.Flaws, flaw) {
			return errors.New(flaw)
		}
	}
	inexact := t.inexact(change)
	for _, earlier := range t.journal.Trials {
		if earlier.Outcome == Disagrees && slices.Equal(t.inexact(earlier.Set), inexact) {
			return fmt.Errorf("%s has changed the answers already", strings.Join(inexact, " "))
		}
	}
	return nil
}

func (t *Tuner) checkPlan(plan Plan) error {
	switch {
	case t.planned > 0:
		return t.checkBudget()
	case len(plan.Excluded) > 0:
		problems := []error{errors.New("nothing is left to try")}
		for _, trial := range plan.Excluded {
			problems = append(problems, fmt.Errorf("%s: %w", trial.Title(), trial.why))
		}
		return errors.Join(problems...)
	case t.Goal == engine.ForContext:
		err := fmt.Errorf("none of the settings would give %s a longer context", plan.Variant)
		return remedy.Attach(err, "see what limits it with: club fit %s", t.Start.Variant)
	case len(t.Try) > 0:
		return remedy.Attach(fmt.Errorf("%s has those values already", plan.Variant), "give --try others")
	}
	err := fmt.Errorf("club knows of no setting that would make %s better for %s", plan.Variant, t.Goal)
	return remedy.Attach(err, "name your own with --try ARG=a,b")
}
