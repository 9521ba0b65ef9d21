package tune

import (
	"errors"
	"fmt"
	"time"

	"club/internal/engine"
	"club/internal/remedy"
	"club/internal/variant"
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
	return remedy.Attach(err, "give --budget %.0fm or more", wholeMinutes(2*least).Minutes())
}

// measuringTime is what one trial's measurement may take. Half of the budget is left for boots.
func (t *Tuner) measuringTime() time.Duration {
	return time.Duration(float64(t.Budget/2) / (1 + float64(t.planned) + 2*rematchLength))
}

// searchEnd leaves time for the way back, unless that is the start, which a search ends with.
func (t *Tuner) searchEnd() time.Time {
	if t.startsInPlace {
		return t.deadline
	}
	return t.deadline.Add(-t.bootTime())
}

// leaderTime is what a measurement is likely to take. A trial is laid over the leader, which does the work soonest.
func (t *Tuner) leaderTime() time.Duration {
	least := t.journal.Trials[0].Seconds
	for _, trial := range t.journal.Trials {
		if trial.Outcome == Measured {
			least = min(least, trial.Seconds)
		}
	}
	return variant.Seconds(least).Duration()
}

// closingTime is what follows the last trial.
func (t *Tuner) closingTime() time.Duration {
	closing := time.Duration(t.closingBoots()) * t.bootTime()
	if t.Goal != engine.ForContext {
		closing += variant.Seconds(rematchLength * (t.journal.Trials[0].Seconds + t.leaderTime().Seconds())).Duration()
	}
	return closing
}

// reserve has some room to spare, since a rematch that is cut off proves nothing.
func (t *Tuner) reserve() time.Duration { return t.closingTime() * 5 / 4 }

func (t *Tuner) trialTime() time.Duration { return t.bootTime() + t.leaderTime() }

// lastCall is when a trial must have ended, for the rest to fit in the budget. It fails if the next one would not.
func (t *Tuner) lastCall() (time.Time, error) {
	lastCall := t.deadline.Add(-t.reserve())
	if time.Until(lastCall) < t.trialTime() {
		return lastCall, errOutOfTime
	}
	return lastCall, nil
}

// largerBudget has room for a trial. It is 0 if the whole of this one has, or if nothing is known yet.
func (t *Tuner) largerBudget() time.Duration {
	if len(t.journal.Trials) == 0 {
		return 0
	}
	if least := t.trialTime() + t.reserve(); least > t.Budget {
		return wholeMinutes(least)
	}
	return 0
}

func wholeMinutes(d time.Duration) time.Duration { return (d + time.Minute).Truncate(time.Minute) }

func (t *Tuner) timeLeft() string {
	left := time.Until(t.deadline)
	if left < 2*time.Minute {
		return fmt.Sprintf("%.0f s", left.Seconds())
	}
	return fmt.Sprintf("%.0f min", left.Minutes())
}
