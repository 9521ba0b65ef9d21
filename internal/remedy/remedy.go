// Package remedy makes errors helpful: it attaches the next step for the person
// who reads one, and suggests the name that a typo was meant to be.
package remedy

import (
	"errors"
	"fmt"
)

type advised struct {
	error
	next string
}

func (a advised) Unwrap() error { return a.error }

// Attach returns err with a next step, such as a command to type. The error's
// own text is unchanged, so callers go on wrapping it as usual.
func Attach(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	return advised{err, fmt.Sprintf(format, args...)}
}

// Of returns the outermost next step attached to err, or "" if there is none.
func Of(err error) string {
	found, _ := errors.AsType[advised](err)
	return found.next
}

// Problem is one error and its next step.
type Problem struct{ Text, Next string }

// Problems takes joined errors apart, each with its own next step. One that was
// attached to them all goes to the last.
func Problems(err error) []Problem {
	if err == nil {
		return nil
	}
	for inner := err; inner != nil && inner.Error() == err.Error(); inner = errors.Unwrap(inner) {
		joined, ok := inner.(interface{ Unwrap() []error })
		if !ok {
			continue
		}
		var all []Problem
		for _, part := range joined.Unwrap() {
			all = append(all, Problems(part)...)
		}
		if last := &all[len(all)-1]; last.Next == "" && Of(err) != Of(inner) {
			last.Next = Of(err)
		}
		// A message that wraps several errors is one problem.
		if inner.Error() == errors.Join(joined.Unwrap()...).Error() {
			return all
		}
	}
	return []Problem{{err.Error(), Of(err)}}
}
