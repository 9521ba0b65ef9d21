package tune

import (
	"time"

	"club/internal/engine"
)

// Report is what a search has found.
type Report struct {
	Variant string      `json:"variant"`
	Goal    engine.Goal `json:"goal"`
	Unit    string      `json:"unit"`
	// Trials begin with the start, which sets nothing.
	Trials []Trial `json:"trials"`
	// Best is nil unless a trial has proved better than the start.
	Best *Trial `json:"best"`
	// Rematch is that of the best, or else of the leader.
	Rematch *Rematch `json:"rematch,omitempty"`
	Ending  Ending   `json:"ending"`
	// LeastBudget has room for another trial. It is set where that is known to be more than was given.
	LeastBudget time.Duration `json:"-"`
}

// Ending says why a search ended.
type Ending string

// After any but Complete, the same order goes on where it ended. TooShort needs a larger budget for that.
const (
	Complete    Ending = "complete"
	OutOfTime   Ending = "out-of-time"
	TooShort    Ending = "too-short"
	Interrupted Ending = "interrupted"
	Fault       Ending = "fault"
)

// crown names the best. If the leader has not proved itself, an earlier one that has keeps its place.
func (r *Report) crown(j *journal) {
	if r.Rematch == nil || !r.Rematch.Holds {
		for _, match := range j.Rematches {
			if match.Holds {
				r.Rematch = &match
			}
		}
	}
	if r.Rematch != nil && r.Rematch.Holds {
		r.Best = &j.Trials[j.index(r.Rematch.Winner.Set)]
	}
}

// Scored is the event of a trial that has ended.
type Scored struct {
	Trial
	Start Trial
	Unit  string
}

func (s Scored) String() string { return s.Title() + ": " + string(s.Outcome) }
