package author

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"club/internal/engine"
	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/variant"
	"club/internal/verify"
)

// Doubts returns, for each guessed flag whose check failed, that it was a guess and what to try next.
// It guesses again from the model's files, so that it also serves a variant that was saved earlier.
func (d Drafter) Doubts(ctx context.Context, request launch.Request, checks []verify.Check) error {
	l, guesses := d.guessesFor(ctx, request)
	var doubts []error
	for _, guess := range guesses {
		failed := func(c verify.Check) bool {
			return c.Name == guess.ProvedBy && c.Result == verify.Fail && strings.Contains(c.Detail, guess.Sign)
		}
		next := nextTry(guess, l.Variant.Args)
		if next == nil || !slices.ContainsFunc(checks, failed) {
			continue
		}
		tried := cmp.Or(l.Variant.Args.Text(guess.Name), "none")
		err := fmt.Errorf("%s %s was a guess from the model's chat template", guess.Name, tried)
		retry := l.Request
		retry.Set = slices.DeleteFunc(slices.Clone(retry.Set), func(set string) bool {
			return strings.HasPrefix(set, guess.Name+"=")
		})
		retry.Set = append(retry.Set, next...)
		doubts = append(doubts, remedy.Attach(err, "try: %s", retry.Command(l.Slot)))
	}
	return errors.Join(doubts...)
}

// guessesFor has none where the model cannot be read again. The gate's own words then stand.
func (d Drafter) guessesFor(ctx context.Context, request launch.Request) (*launch.Launch, []engine.Choice) {
	l, err := d.Planner.Plan(ctx, request)
	if err != nil || l.Variant.BuiltIn || l.Variant.Extends != "" || l.Engine().Models.Advise == nil {
		return nil, nil
	}
	advice, _ := d.adviceFor(ctx, l)
	return l, advice.Flags
}

func (d Drafter) adviceFor(ctx context.Context, l *launch.Launch) (engine.Advice, error) {
	contents, err := d.Planner.Store.Contents(ctx, l.Weights[0].Source)
	if err != nil {
		return engine.Advice{}, err
	}
	model, err := contents.Model(ctx)
	if err != nil {
		return engine.Advice{}, err
	}
	brief := engine.Brief{Model: model, Cards: l.Placement.Cards, Image: l.Variant.Image, Args: l.Variant.Args}
	return l.Engine().Models.Advise(brief)
}

// nextTry returns the candidate after the one in args, or nil if that is the last or none of them.
func nextTry(guess engine.Choice, args variant.Args) []string {
	candidates := append([][]string{{guess.Name + "=" + variant.Text(guess.Value)}}, guess.Next...)
	i := slices.IndexFunc(candidates, func(sets []string) bool {
		return slices.Contains(sets, guess.Name+"="+variant.Text(args[guess.Name]))
	})
	if i < 0 || i+1 == len(candidates) {
		return nil
	}
	return candidates[i+1]
}
