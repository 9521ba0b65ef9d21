// Package remedy attaches to an error the next step for the person who reads it.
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
