package tune

import (
	"context"
	"slices"
	"time"

	"club/internal/engine"
	"club/internal/measure/compare"
)

// Rematch is the winner against the start, each after a new boot. The best of many trials is partly the
// luckiest, so only these figures say what it gains.
type Rematch struct {
	Winner Trial `json:"winner"`
	Start  Trial `json:"start"`
	// Holds is whether the gain is more than noise.
	Holds bool `json:"holds"`
}

// rematch ends with the start, whose boot is often the way back as well. A winner that is unsound this
// time has no Start to go with it.
func (t *Tuner) rematch(ctx context.Context, winner Trial) (Rematch, error) {
	for _, earlier := range t.journal.Rematches {
		if slices.Equal(earlier.Winner.Set, winner.Set) {
			return earlier, nil
		}
	}
	if time.Until(t.deadline) < t.closingTime() {
		return Rematch{}, errOutOfTime
	}
	t.lab.Report.Step("Again, to rule out luck: %s", winner.Title())
	match := Rematch{Winner: t.conduct(ctx, winner.Set, rematchRounds)}
	switch outcome := match.Winner.Outcome; {
	case ctx.Err() != nil || !outcome.isFinal():
		return match, faultOf(ctx, match.Winner)
	case outcome != Measured:
		return match, nil
	}
	t.lab.Report.Step("Again, to rule out luck: the start")
	match.Start = t.conduct(ctx, engine.Change{}, rematchRounds)
	if ctx.Err() != nil || match.Start.Outcome != Measured {
		return match, faultOf(ctx, match.Start)
	}
	match.Holds = holds(t.journal.Trials[0], winner, match)
	t.journal.Rematches = append(t.journal.Rematches, match)
	t.saveJournal()
	return match, nil
}

// holds also asks that both boots of the winner beat both of the start: the rounds of one boot
// say nothing of how boots differ.
func holds(start, winner Trial, again Rematch) bool {
	return *again.Winner.Score >= (1+leastGain)*(*again.Start.Score) &&
		min(*winner.Score, *again.Winner.Score) > max(*start.Score, *again.Start.Score) &&
		compare.IsHigher(again.Start.Samples, again.Winner.Samples)
}
