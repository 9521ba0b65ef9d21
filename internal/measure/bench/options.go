package bench

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"club/internal/remedy"
)

// MaxStreams keeps a round within the 1,024 open files that a process often gets.
const MaxStreams = 512

const (
	maxRepeats      = 1000
	maxReplyTokens  = 100_000
	maxPromptTokens = 1_000_000
	maxLabel        = 100
)

// Options say what to measure. Begin with Defaults.
type Options struct {
	// Streams are the numbers of requests to make at once. Without any, the
	// benchmark is that of one request at a time, and a session has four agents.
	Streams []int
	// Shapes names those to measure, or is empty for all but Session.
	Shapes                []string
	Warmups, Runs, Rounds int
	// PromptTokens is the length of a padded prompt, or 0 for each shape's own.
	// In a session it is that of the opening context, and tool results are in proportion.
	PromptTokens int
	// MaxTokens is the length of a reply, or 0 for each shape's own.
	MaxTokens int
	// Floor is the least rate of one stream that is of use, in tokens a second.
	Floor float64
	Label string
}

// Defaults are the community's, so that figures compare.
func Defaults() Options { return Options{Warmups: 3, Runs: 5, Rounds: 5, Floor: 20} }

// Check refuses options that make no benchmark.
func (o Options) Check() error {
	problems := []error{
		within("--warmups", o.Warmups, 0, maxRepeats),
		within("--runs", o.Runs, 1, maxRepeats),
		within("--rounds", o.Rounds, 1, maxRepeats),
		within("--prompt-tokens", o.PromptTokens, 0, maxPromptTokens),
		within("--max-tokens", o.MaxTokens, 0, maxReplyTokens),
	}
	for _, streams := range o.Streams {
		problems = append(problems, within("--streams", streams, 1, MaxStreams))
	}
	for _, name := range o.Shapes {
		problems = append(problems, o.checkShape(name))
	}
	if o.Floor < 0 || math.IsNaN(o.Floor) || math.IsInf(o.Floor, 0) {
		err := fmt.Errorf("--floor cannot be %v", o.Floor)
		problems = append(problems, remedy.Attach(err, "give tokens a second, such as --floor 20"))
	}
	if utf8.RuneCountInString(o.Label) > maxLabel {
		err := errors.New("--label is too long")
		problems = append(problems, remedy.Attach(err, "keep it to %d characters", maxLabel))
	}
	return errors.Join(problems...)
}

func within(flag string, value, least, most int) error {
	if value >= least && value <= most {
		return nil
	}
	return remedy.Attach(fmt.Errorf("%s cannot be %d", flag, value), "give a number from %d to %d", least, most)
}

func (o Options) checkShape(name string) error {
	i := slices.IndexFunc(shapes, func(s shape) bool { return s.name == name })
	switch {
	case i < 0:
		err := fmt.Errorf("there is no shape %.60q%s", name, remedy.DidYouMean(name, ShapeNames()))
		return remedy.Attach(err, "choose from %s", strings.Join(ShapeNames(), ", "))
	case o.takes(shapes[i]):
		return nil
	case shapes[i].kind == concurrent:
		return remedy.Attach(fmt.Errorf("the shape %s is for several streams", name), "add --streams 1,2,4")
	}
	return remedy.Attach(fmt.Errorf("the shape %s is for one request at a time", name), "leave --streams out")
}

func (o Options) takes(s shape) bool {
	named := slices.Contains(o.Shapes, s.name)
	if s.kind == session {
		return named
	}
	return (s.kind == concurrent) == (len(o.Streams) > 0) && (named || len(o.Shapes) == 0)
}

// repeats is how many unmeasured and measured rounds a shape gets. Long prompts get
// fewer: each takes a minute or more, and their rates vary little.
func (o Options) repeats(s shape) (warmups, measured int) {
	const prefillRuns = 3
	switch s.kind {
	case prefill:
		return min(o.Warmups, 1), min(o.Runs, prefillRuns)
	case concurrent:
		return min(o.Warmups, 1), o.Rounds
	case session:
		return 0, o.Rounds
	}
	return o.Warmups, o.Runs
}

// levels are the numbers of streams, fewest first. 0 is one request at a time.
func (o Options) levels(s shape) []int {
	switch {
	case len(o.Streams) > 0:
		return slices.Compact(slices.Sorted(slices.Values(o.Streams)))
	case s.kind == session:
		return []int{DefaultAgents}
	}
	return []int{0}
}
