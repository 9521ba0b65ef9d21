package switcher

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"club/internal/launch"
)

// step is one thing that is done to a slot. It is a value, so a list of steps
// can be printed, tested and reversed without running any.
type step interface {
	// String says what the step does, as --dry-run prints it.
	fmt.Stringer
	run(ctx context.Context, op *operation) error
	// undo returns the steps that take this one back, however far it came.
	undo() []step
}

// undo returns the steps that take back those that have begun. One that is
// called for twice runs at its later place, where all that it needs is done.
func undo(begun []step) []step {
	var steps []step
	for _, done := range slices.Backward(begun) {
		for _, next := range done.undo() {
			steps = slices.DeleteFunc(steps, func(earlier step) bool { return reflect.DeepEqual(earlier, next) })
			steps = append(steps, next)
		}
	}
	return steps
}

func describeSteps(steps []step) []string {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = step.String()
	}
	return lines
}

func hasStep[T step](steps []step) bool {
	return slices.ContainsFunc(steps, func(s step) bool {
		_, is := s.(T)
		return is
	})
}

type pullImage struct{ name string }

func (s pullImage) String() string { return "pull " + s.name }
func (pullImage) undo() []step     { return nil }

func (s pullImage) run(ctx context.Context, op *operation) error {
	return launch.FetchImage(ctx, op.Docker, s.name, op.report)
}

type fetchWeights struct{ weights []launch.Weights }

func (s fetchWeights) String() string { return "download " + strings.Join(sourcesOf(s.weights), ", ") }
func (fetchWeights) undo() []step     { return nil }

func (s fetchWeights) run(ctx context.Context, op *operation) error {
	return op.Planner.FetchWeights(ctx, s.weights, op.report)
}

func sourcesOf(weights []launch.Weights) []string {
	var sources []string
	for _, w := range weights {
		sources = append(sources, w.Source.String())
	}
	return sources
}
