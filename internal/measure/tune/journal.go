package tune

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"club/internal/engine"
	"club/internal/host"
	"club/internal/measure/results"
	"club/internal/remedy"
)

const journalFormat = 1

// journal is all that a search has found out. It is stored after each trial.
type journal struct {
	Format int       `json:"format"`
	Began  time.Time `json:"began"`
	Knobs  []Knob    `json:"knobs"`
	Work   workload  `json:"work"`
	// Reference is set if any knob may change what the model writes.
	Reference *reference `json:"reference,omitempty"`
	// Trials begin with the start.
	Trials []Trial `json:"trials"`
	// Rematches has one for each leader that a run has ended with.
	Rematches []Rematch `json:"rematches,omitempty"`
}

// openJournal goes on with an earlier search of the same thing, or else plans a new one.
func (t *Tuner) openJournal(ctx context.Context) error {
	data, err := os.ReadFile(t.journalPath())
	if t.Fresh || errors.Is(err, fs.ErrNotExist) {
		load := t.load()
		t.journal = journal{Format: journalFormat, Began: time.Now(), Work: workload{Goal: t.Goal, Load: load}}
		t.journal.Knobs, err = t.knobs(ctx, load)
		return err
	}
	if err == nil {
		t.journal, err = parseJournal(data)
	}
	if err != nil {
		err = fmt.Errorf("the earlier trials in %s cannot be read: %w", t.journalPath(), err)
		return remedy.Attach(err, "add --fresh to begin again")
	}
	return nil
}

func parseJournal(data []byte) (j journal, _ error) {
	err := json.Unmarshal(data, &j)
	switch {
	case j.Format > journalFormat:
		return journal{}, errors.New("a newer club wrote them")
	case err != nil || !j.isWhole():
		return journal{}, errors.New("the file is damaged")
	}
	return j, nil
}

func (j *journal) isWhole() bool {
	isScored := func(t Trial) bool { return t.Outcome == Measured && t.Score != nil && len(t.Samples) > 0 }
	lacksScore := func(t Trial) bool { return t.Outcome == Measured && !isScored(t) }
	isBroken := func(match Rematch) bool {
		first, _ := j.recall(match.Winner.Set)
		return !isScored(first) || !isScored(match.Winner) || !isScored(match.Start)
	}
	return j.Format >= 1 && j.Work.Load > 0 &&
		len(j.Trials) > 0 && isScored(j.Trials[0]) && !slices.ContainsFunc(j.Trials, lacksScore) &&
		!slices.ContainsFunc(j.Rematches, isBroken) &&
		(j.Reference == nil || len(j.Reference.Answers) == len(questions))
}

// journalPath is named after all that a trial's outcome depends on, so that any change begins a new search.
func (t *Tuner) journalPath() string {
	v := t.start.Variant
	v.Description, v.Measured = "", nil
	rig := results.Conditions{Cards: t.start.Placement.Cards, Link: t.start.Link}.Rig()
	key, _ := json.Marshal([]any{v, t.start.Cards, rig, t.start.Rig.Driver, t.Goal, t.Try, t.Streams}) // plain values
	return filepath.Join(t.Dir, fmt.Sprintf("%s-%s-%.6x.json", v.Name, t.Goal, sha256.Sum256(key)))
}

func (t *Tuner) saveJournal() {
	data, err := json.MarshalIndent(t.journal, "", "  ")
	if err == nil {
		err = host.SaveFile(t.journalPath(), append(data, '\n'), 0o644)
	}
	if err != nil {
		t.Switcher.Report.Warn("the trials could not be stored, so a search that is stopped cannot go on: %v", err)
	}
}

func (j *journal) index(set engine.Change) int {
	return slices.IndexFunc(j.Trials, func(t Trial) bool { return slices.Equal(t.Set, set) })
}

func (j *journal) recall(set engine.Change) (_ Trial, found bool) {
	if i := j.index(set); i >= 0 && j.Trials[i].Outcome.isFinal() {
		return j.Trials[i], true
	}
	return Trial{}, false
}

func (j *journal) enter(trial Trial) {
	if i := j.index(trial.Set); i >= 0 {
		j.Trials[i] = trial
		return
	}
	j.Trials = append(j.Trials, trial)
}

func (j *journal) finished() (trials int) {
	for _, trial := range j.Trials {
		if trial.Outcome.isFinal() {
			trials++
		}
	}
	return trials
}

// progress grows with all that need not be measured again.
func (j *journal) progress() int { return j.finished() + len(j.Rematches) }
