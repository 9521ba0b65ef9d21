package remedy

import "errors"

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
		if isJoin(inner, joined.Unwrap()) {
			return all
		}
	}
	return []Problem{{err.Error(), Of(err)}}
}

// isJoin tells errors.Join from a message that wraps several errors.
func isJoin(err error, parts []error) bool { return err.Error() == errors.Join(parts...).Error() }
