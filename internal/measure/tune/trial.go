package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"club/internal/engine"
	"club/internal/measure"
	"club/internal/measure/results"
	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/switcher"
)

// Outcome is how far a trial came.
type Outcome string

// The outcomes. Only Measured has a score.
const (
	Excluded   Outcome = "excluded"
	NotStarted Outcome = "not-started"
	FailedGate Outcome = "failed-gate"
	Disagrees  Outcome = "disagrees"
	Failed     Outcome = "failed"
	Measured   Outcome = "measured"
	// CutOff is a trial that the budget ended, or something from outside.
	CutOff Outcome = "cut-off"
)

// isFinal reports whether the settings have had their chance. An exclusion costs nothing to make again,
// and may have had a passing cause.
func (o Outcome) isFinal() bool { return o != Excluded && o != CutOff }

// Trial is the start with some settings laid over it.
type Trial struct {
	Set     engine.Change `json:"set"`
	Outcome Outcome       `json:"outcome"`
	// Score is the mean of the Samples. Higher is better.
	Score   *float64  `json:"score"`
	Samples []float64 `json:"samples,omitempty"`
	// Agreement is with the start's answers. It is nil where the settings cannot change them.
	Agreement *float64 `json:"agreement_percent,omitempty"`
	// Context is what one request gets.
	Context int    `json:"context,omitempty"`
	Error   string `json:"error,omitempty"`
	// Run is the ID of its stored figures, and Seconds how long they took.
	Run     string  `json:"run,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`

	why error
}

// Title names a trial by its settings.
func (t Trial) Title() string {
	if len(t.Set) == 0 {
		return "the start"
	}
	return strings.Join(t.Set, " ")
}

func unsound(set engine.Change, outcome Outcome, why error) Trial {
	return Trial{Set: set}.failing(outcome, why)
}

func (t Trial) failing(outcome Outcome, why error) Trial {
	t.Outcome, t.Score, t.Samples = outcome, nil, nil
	t.why, t.Error = why, remedy.Problems(why)[0].Text
	return t
}

// conduct boots settings, has them prove sound, and only then times them. What it returns once ctx has
// ended means nothing.
func (t *Tuner) conduct(ctx context.Context, set engine.Change, rounds int) Trial {
	server, err := measure.OpenTrial(ctx, t.lab, t.Start.With(set...), "", "")
	switch {
	case errors.Is(err, switcher.ErrRefused):
		return unsound(set, Excluded, err)
	case errors.Is(err, switcher.ErrDisturbed):
		return unsound(set, CutOff, err)
	case errors.Is(err, switcher.ErrFailedGate):
		return unsound(set, FailedGate, err)
	case err != nil:
		return unsound(set, NotStarted, err)
	}
	trial := Trial{Set: set, Outcome: Measured, Context: server.Context}
	switch {
	case len(t.journal.Trials) == 0:
		trial = t.learnFromStart(ctx, trial, server)
	case len(t.inexact(set)) > 0 && t.journal.Reference != nil:
		trial = t.compareAnswers(ctx, trial, server)
	}
	if trial.Outcome == Measured {
		trial = t.score(ctx, trial, server, rounds)
	}
	if trial.Outcome != Measured {
		t.lab.Report(progress.Failed{})
	}
	if trial.Outcome == Failed && t.lab.IsDisturbed(ctx) {
		trial.Outcome = CutOff
	}
	return trial
}

// learnFromStart sets the terms that every later trial is held to.
func (t *Tuner) learnFromStart(ctx context.Context, start Trial, server *measure.Server) Trial {
	j := &t.journal
	if err := j.Work.fitTo(ctx, server, t.measuringTime(), t.lab.Report); err != nil {
		return start.failing(Failed, err)
	}
	if !t.anyInexact() {
		return start
	}
	j.Reference = newReference(j.Work)
	if err := j.Reference.learn(ctx, server, t.lab.Report); err != nil {
		return start.failing(Failed, err)
	}
	start.Agreement = &j.Reference.Own
	return start
}

func (t *Tuner) anyInexact() bool {
	for _, knob := range t.journal.Knobs {
		for _, change := range knob.Changes {
			if len(t.inexact(change)) > 0 {
				return true
			}
		}
	}
	return false
}

func (t *Tuner) compareAnswers(ctx context.Context, trial Trial, server *measure.Server) Trial {
	reference := t.journal.Reference
	percent, err := reference.compare(ctx, server, t.lab.Report)
	if err != nil {
		return trial.failing(Failed, err)
	}
	trial.Agreement = &percent
	if percent < reference.least() {
		return trial.failing(Disagrees,
			fmt.Errorf("it agrees with the start on %.1f%% of words, and needs %.1f%%", percent, reference.least()))
	}
	return trial
}

func (t *Tuner) score(ctx context.Context, trial Trial, server *measure.Server, rounds int) Trial {
	work, began := &t.journal.Work, time.Now()
	run := work.measure(ctx, server, rounds, t.lab.Report)
	if err := failureOf(ctx, run); err != nil {
		return trial.failing(Failed, err)
	}
	trial.Samples = work.samples(run, server.Context)
	if len(trial.Samples) == 0 || len(run.Figures) == 0 {
		return trial.failing(Failed, errors.New("its replies gave no figure"))
	}
	tokens := run.Figures[0].PromptTokens + run.Figures[0].MaxTokens
	if server.Context < work.Context && tokens < work.Tokens {
		return trial.failing(Failed, fmt.Errorf("its context of %d tokens is too short for the work", server.Context))
	}
	work.Tokens = cmp.Or(work.Tokens, tokens)

	run.Label = "tune: " + trial.Title()
	if rounds == rematchRounds {
		run.Label += ", again"
	}
	t.Keep(&run)
	trial.Score, trial.Run = new(results.Summarize(trial.Samples).Mean), run.ID
	trial.Seconds = time.Since(began).Round(time.Millisecond).Seconds()
	return trial
}
