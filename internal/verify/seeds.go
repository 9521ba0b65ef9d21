package verify

import (
	"context"
	"errors"
	"fmt"
)

const firstSeed = 1

// wrongAnswerError is a miss that a healthy model can make by chance. Every other
// error is a fault of the engine or the protocol, and final.
type wrongAnswerError string

func (e wrongAnswerError) Error() string { return string(e) }

// WrongAnswer returns an error after which BestOfThree asks again.
func WrongAnswer(format string, args ...any) error {
	return wrongAnswerError(fmt.Sprintf(format, args...))
}

func isWrongAnswer(err error) bool {
	_, wrong := errors.AsType[wrongAnswerError](err)
	return wrong
}

// BestOfThree asks once, and after a wrong answer lets two of three seeds decide.
func BestOfThree(attempt func(ctx context.Context, seed int) (string, error)) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		detail, miss := attempt(ctx, firstSeed)
		if !isWrongAnswer(miss) {
			return detail, miss
		}
		for _, seed := range []int{firstSeed + 1, firstSeed + 2} {
			var err error
			detail, err = attempt(ctx, seed)
			if isWrongAnswer(err) {
				return "", fmt.Errorf("%w (wrong with two of three seeds)", err)
			}
			if err != nil {
				return "", err
			}
		}
		return fmt.Sprintf("%s (right with two of three seeds; with the first, %v)", detail, miss), nil
	}
}
