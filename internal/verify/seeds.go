package verify

import (
	"context"
	"errors"
	"fmt"
)

const firstSeed = 1

var seeds = []int{firstSeed, firstSeed + 1, firstSeed + 2}

// attempt asks a question with one seed, and returns what it saw.
type attempt = func(ctx context.Context, seed int) (detail string, err error)

// wrongAnswerError is an answer that a healthy server can give by chance. Every other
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
func BestOfThree(try attempt) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		detail, first := try(ctx, firstSeed)
		if !isWrongAnswer(first) {
			return detail, first
		}
		for _, seed := range seeds[1:] {
			var err error
			detail, err = try(ctx, seed)
			if isWrongAnswer(err) {
				return "", outvoted(err)
			}
			if err != nil {
				return "", err
			}
		}
		return fmt.Sprintf("%s (right with two of three seeds; with the first, %v)", detail, first), nil
	}
}

func outvoted(err error) error { return fmt.Errorf("%w (wrong with two of three seeds)", err) }

// oncePerSeed remembers each seed's answer.
func oncePerSeed(try attempt) attempt {
	details, errs := map[int]string{}, map[int]error{}
	return func(ctx context.Context, seed int) (string, error) {
		if _, asked := details[seed]; !asked {
			details[seed], errs[seed] = try(ctx, seed)
		}
		return details[seed], errs[seed]
	}
}
