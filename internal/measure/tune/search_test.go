package tune

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"club/internal/engine"
	"club/internal/measure/results"
	"club/internal/testkit"
)

func knob(name string, until Until, values ...int) Knob {
	return Knob{name, engine.Turning(name, name, values...).Changes, until}
}

func measured(set engine.Change, samples ...float64) Trial {
	return Trial{Set: set, Outcome: Measured, Samples: samples, Score: new(results.Summarize(samples).Mean)}
}

func TestTheSearchSpendsBootsWhereTheGainIs(t *testing.T) {
	const noRoom, garbage = -1, -2
	for name, c := range map[string]struct {
		knobs []Knob
		// scores has every trial that is to be made, in order. The start has 100.
		scores []any
		best   string
	}{
		"it stops at the first value that is no gain": {
			[]Knob{knob("a", untilNoGain, 1, 2, 3), knob("b", untilNoGain, 1, 2)},
			[]any{"a=1", 200, "a=2", 204, "a=1 b=1", 150},
			"a=1",
		},
		"it tries all of the user's values": {
			[]Knob{knob("a", untilLast, 1, 2, 3)}, []any{"a=1", 90, "a=2", 300, "a=3", 200}, "a=2",
		},
		"it takes the first sound context": {
			[]Knob{knob("a", untilSound, 1, 2, 3)}, []any{"a=1", garbage, "a=2", 200}, "a=2",
		},
		"it does not turn back a knob that has gained": {
			[]Knob{knob("a", untilNoGain, 4, 5), knob("a", untilNoGain, 2)}, []any{"a=4", 110, "a=5", 100}, "a=4",
		},
		"it leaves alone a flag that another knob has gained by": {
			[]Knob{{"other", []engine.Change{{"a=0", "b=1"}}, untilNoGain}, knob("a", untilNoGain, 4)},
			[]any{"a=0 b=1", 200},
			"a=0 b=1",
		},
		"it turns back one that has not": {
			[]Knob{knob("a", untilNoGain, 4, 5), knob("a", untilNoGain, 2)}, []any{"a=4", 90, "a=2", 110}, "a=2",
		},
		"it returns to what had no room, and never to garbage": {
			[]Knob{knob("a", untilNoGain, 3, 2, 1), knob("b", untilNoGain, 1)},
			[]any{"a=3", garbage, "a=2", noRoom, "a=1", 150, "a=1 b=1", 160, "a=2 b=1", 250},
			"a=2 b=1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			script := c.scores
			best, err := climb(c.knobs, measured(nil, 100), func(set engine.Change) (Trial, error) {
				if len(script) == 0 || script[0] != strings.Join(set, " ") {
					t.Fatalf("it tries %s, with %v to come", set, script)
				}
				score := script[1].(int)
				script = script[2:]
				if outcome := map[int]Outcome{noRoom: NotStarted, garbage: FailedGate}[score]; outcome != "" {
					return unsound(set, outcome, errors.New("no")), nil
				}
				return measured(set, float64(score)), nil
			})
			if err != nil || best.Title() != c.best || len(script) > 0 {
				t.Errorf("got %s and %v, with %v untried", best.Title(), err, script)
			}
		})
	}
}

func TestASearchThatIsStoppedKeepsItsLeader(t *testing.T) {
	best, err := climb([]Knob{knob("a", untilLast, 1, 2)}, measured(nil, 100), func(set engine.Change) (Trial, error) {
		if slices.Contains(set, "a=2") {
			return Trial{}, errOutOfTime
		}
		return measured(set, 150), nil
	})
	if best.Title() != "a=1" || !errors.Is(err, errOutOfTime) {
		t.Errorf("got %s and %v", best.Title(), err)
	}
}

// Boots differ by 2% and rounds by 5%, which is more than a quiet rig shows.
func TestLuckSeldomPassesForAGainAndAGainSeldomForLuck(t *testing.T) {
	const searches = 2000
	random := rand.New(rand.NewPCG(17, 0))
	winsWith := func(gainOfThird float64) (wins int) {
		boot := func(set engine.Change, rounds int) Trial {
			level := 100 + 2*random.NormFloat64()
			if slices.Contains(set, "a=3") {
				level += gainOfThird
			}
			samples := make([]float64, rounds)
			for i := range samples {
				samples[i] = level + 5*random.NormFloat64()
			}
			return measured(set, samples...)
		}
		for range searches {
			start := boot(nil, trialRounds)
			winner, _ := climb([]Knob{knob("a", untilLast, 1, 2, 3, 4, 5, 6, 7, 8)}, start,
				func(set engine.Change) (Trial, error) { return boot(set, trialRounds), nil })
			again := Rematch{Winner: boot(winner.Set, rematchRounds), Start: boot(nil, rematchRounds)}
			if len(winner.Set) > 0 && holds(start, winner, again) {
				wins++
			}
		}
		return wins
	}
	lucky, earned := winsWith(0), winsWith(20)
	if lucky > searches*4/100 || earned < searches*95/100 {
		t.Errorf("of %d searches, %d found a gain where there is none, and %d one of 20%%", searches, lucky, earned)
	}
}

func TestAgreementCountsWordsUpToTheFirstDifference(t *testing.T) {
	expected := []string{"a b c d", "e f g h"}
	for got, want := range map[[2]string]string{
		{"a b  c d\n", " e f g h"}: "100",
		{"a b c d", "e x g h"}:     "83",
		{"a b c d", "e f g"}:       "88",
		{"a b c d e", "e f g h"}:   "89",
		{"!!!!", ""}:               "0",
	} {
		testkit.Equal(t, want, fmt.Sprintf("%.0f", agreement(expected, got[:])))
	}
	testkit.Equal(t, 0, agreement([]string{""}, []string{""}))
}
