// Package tune searches a variant's settings for those that serve a goal best on this rig,
// and still answer correctly.
package tune

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"club/internal/engine"
	"club/internal/launch"
	"club/internal/measure/bench"
	"club/internal/remedy"
)

const (
	// DefaultBudget has room for about ten boots of a large model.
	DefaultBudget = time.Hour
	maxBudget     = 48 * time.Hour
	maxAxes       = 8
)

// Order is what the user asked for.
type Order struct {
	// Start is what every trial's settings are laid over.
	Start launch.Request
	Goal  engine.Goal
	// Budget is how long the server may be away.
	Budget time.Duration
	// Try takes the place of the engine's own knobs.
	Try []bench.Axis
	// Streams is how many requests come at once, or 0 for the goal's own number.
	Streams int
	// Fresh forgets the trials of an earlier order like this.
	Fresh bool
}

// Goals names them all.
func Goals() (names []string) {
	for _, goal := range []engine.Goal{engine.ForChat, engine.ForAgents, engine.ForBatch, engine.ForContext} {
		names = append(names, string(goal))
	}
	return names
}

// Check refuses an order that makes no search.
func (o Order) Check() error {
	var problems []error
	refuse := func(problem, next string) {
		problems = append(problems, remedy.Attach(errors.New(problem), "%s", next))
	}
	switch goal := string(o.Goal); {
	case goal == "":
		refuse("there is no goal to tune for", "add --for with one of "+strings.Join(Goals(), ", "))
	case !slices.Contains(Goals(), goal):
		refuse(fmt.Sprintf("--for cannot be %.60q%s", goal, remedy.DidYouMean(goal, Goals())),
			"choose from "+strings.Join(Goals(), ", "))
	case o.Streams != 0 && (o.Goal == engine.ForChat || o.Goal == engine.ForContext):
		refuse("--for "+goal+" is about one request at a time", "leave --streams out, or tune for agents or batch")
	}
	if o.Budget <= 0 || o.Budget > maxBudget {
		refuse(fmt.Sprintf("--budget cannot be %s", o.Budget), "give a time of up to 48h, such as 45m")
	}
	if o.Streams < 0 || o.Streams > bench.MaxStreams {
		refuse(fmt.Sprintf("--streams cannot be %d", o.Streams),
			fmt.Sprint("give a number from 1 to ", bench.MaxStreams))
	}
	if len(o.Try) > maxAxes {
		refuse(fmt.Sprintf("--try is given %d times", len(o.Try)), fmt.Sprintf("keep it to %d settings", maxAxes))
	}
	for i, axis := range o.Try {
		isSame := func(other bench.Axis) bool { return spelling(other.Name) == spelling(axis.Name) }
		if slices.ContainsFunc(o.Try[:i], isSame) {
			refuse(fmt.Sprintf("--try has %.60s twice", axis.Name), "give all its values at once, with commas")
		}
	}
	return errors.Join(problems...)
}

func spelling(flag string) string { return strings.ReplaceAll(flag, "_", "-") }
