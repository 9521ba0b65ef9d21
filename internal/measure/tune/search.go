package tune

import (
	"math"
	"slices"

	"club/internal/engine"
	"club/internal/measure/results"
)

// Knob is a setting to turn, and how far.
type Knob struct {
	Name    string          `json:"name"`
	Changes []engine.Change `json:"changes"`
	Until   Until           `json:"until"`
}

// Until says when a knob has been turned far enough.
type Until string

const (
	// untilNoGain is for values that go one way, and so only get worse after one that is no gain.
	untilNoGain Until = "no-gain"
	// untilSound is for values that are known to be ever worse.
	untilSound Until = "sound"
	// untilLast is for the user's values, of which nothing is known.
	untilLast Until = "last"
)

// leastGain is what two boots of one variant can differ by, however steady each is.
const leastGain = 0.03

// search turns one knob at a time and keeps each gain, so that its boots add up where a grid's multiply.
// It does the same again whenever its trials come out the same, which is how a search goes on after a stop.
type search struct {
	knobs []Knob
	try   func(engine.Change) (Trial, error)

	best Trial
	// kept has the change of each knob that has gained, by name.
	kept map[string]engine.Change
}

type move struct {
	knob   string
	change engine.Change
}

// climb returns the best trial so far, which is the start if none gains, even with an error.
func climb(knobs []Knob, start Trial, try func(engine.Change) (Trial, error)) (Trial, error) {
	s := &search{knobs: knobs, try: try, best: start, kept: map[string]engine.Change{}}
	var blocked []move
	for _, knob := range knobs {
		moves, err := s.turn(knob)
		if err != nil {
			return s.best, err
		}
		blocked = append(blocked, moves...)
	}
	// A later gain, such as a smaller cache, may have made room for these.
	for _, m := range blocked {
		if _, _, err := s.step(m); err != nil {
			return s.best, err
		}
	}
	return s.best, nil
}

// turn returns the moves that deserve another chance.
func (s *search) turn(knob Knob) (blocked []move, _ error) {
	if s.isSettled(knob) {
		return nil, nil
	}
	for _, change := range knob.Changes {
		m := move{knob.Name, change}
		trial, gained, err := s.step(m)
		switch {
		case err != nil:
			return nil, err
		case !trial.Outcome.isFinal() || trial.Outcome == NotStarted:
			blocked = append(blocked, m)
		case trial.Outcome != Measured:
		case knob.Until == untilSound, knob.Until == untilNoGain && !gained:
			return blocked, nil
		}
	}
	return blocked, nil
}

// isSettled reports whether a knob would undo an earlier gain. The user's are never passed over.
func (s *search) isSettled(knob Knob) bool {
	gained := s.best.Set.Flags()
	undoes := func(change engine.Change) bool {
		return slices.ContainsFunc(change.Flags(), func(flag string) bool { return slices.Contains(gained, flag) })
	}
	return knob.Until != untilLast && (s.kept[knob.Name] != nil || slices.ContainsFunc(knob.Changes, undoes))
}

func (s *search) step(m move) (_ Trial, gained bool, _ error) {
	trial, err := s.try(s.settingsWith(m))
	if err != nil || trial.Outcome != Measured || !gains(s.best.Samples, trial.Samples) {
		return trial, false, err
	}
	s.best, s.kept[m.knob] = trial, m.change
	return trial, true, nil
}

// settingsWith lists them in the knobs' order, so that equal settings are equal lists.
func (s *search) settingsWith(m move) (settings engine.Change) {
	var seen []string
	for _, knob := range s.knobs {
		switch {
		case slices.Contains(seen, knob.Name):
		case knob.Name == m.knob:
			settings = append(settings, m.change...)
		default:
			settings = append(settings, s.kept[knob.Name]...)
		}
		seen = append(seen, knob.Name)
	}
	return settings
}

// gains asks for only one standard error: a wrong move costs little, since the winner is measured again.
func gains(base, other []float64) bool {
	a, b := results.Summarize(base), results.Summarize(other)
	standardError := math.Sqrt(a.Deviation*a.Deviation/float64(len(base)) + b.Deviation*b.Deviation/float64(len(other)))
	return b.Mean-a.Mean > max(leastGain*a.Mean, standardError)
}
