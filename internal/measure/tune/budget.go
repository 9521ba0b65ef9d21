package tune

import (
	"errors"
	"fmt"
	"time"

	"club/internal/engine"
	"club/internal/remedy"
)

var errOutOfTime = errors.New("ended by the budget")

// rematchLength is a rematch's measurement in those of a trial. Each has a warm-up.
const rematchLength = float64(1+rematchRounds) / (1 + trialRounds)

func (t *Tuner) bootTime() time.Duration { return t.Switcher.BootTime(t.start.Variant.Name) }

// closingBoots are those after the last trial: the rematch's, and the way back unless that is the start's.
func (t *Tuner) closingBoots() int {
	switch {
	case t.Goal == engine.ForContext:
		return 1
	case t.startsInPlace:
		return 2
	}
	return 3
}

// boots counts all those of a search that makes so many trials.
func (t *Tuner) boots(trials int) int {
	if t.startsInPlace && !t.slotIsEmpty {
		return trials + t.closingBoots()
	}
	return 1 + trials + t.closingBoots()
}

// checkBudget refuses one that would take the server away for no trial at all.
func (t *Tuner) checkBudget() error {
	boot := t.bootTime()
	least := time.Duration(t.boots(1)+1) * boot // the measurements take a boot's time at least
	if t.Budget >= least {
		return nil
	}
	err := fmt.Errorf("%s is too short: %s takes %s to boot", t.Budget, t.start.Variant.Name, boot.Round(time.Second))
	return remedy.Attach(err, "give --budget %.0fm or more", (2*least + time.Minute).Truncate(time.Minute).Minutes())
}

// measuringTime is what one trial's measurement may take. Half of the budget is left for boots.
func (t *Tuner) measuringTime() time.Duration {
	return time.Duration(float64(t.Budget/2) / (1 + float64(t.planned) + 2*rematchLength))
}

// lastCall is when a trial must have ended, for the rest to fit in the budget. It fails if the next one would not.
func (t *Tuner) lastCall() (time.Time, error) {
	// A trial is laid over the leader, which does the same work soonest.
	start := t.journal.Trials[0].Seconds
	leader := start
	for _, trial := range t.journal.Trials {
		if trial.Outcome == Measured {
			leader = min(leader, trial.Seconds)
		}
	}
	boot := t.bootTime()
	closing := time.Duration(t.closingBoots()) * boot
	if t.Goal != engine.ForContext {
		closing += duration(rematchLength * (start + leader))
	}
	lastCall := t.deadline.Add(-closing)
	if time.Until(lastCall) < boot+duration(leader) {
		return lastCall, errOutOfTime
	}
	return lastCall, nil
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

func (t *Tuner) timeLeft() string {
	left := time.Until(t.deadline)
	if left < 2*time.Minute {
		return fmt.Sprintf("%.0f s", left.Seconds())
	}
	return fmt.Sprintf("%.0f min", left.Minutes())
}
