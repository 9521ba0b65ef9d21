package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Abilities are what a model's weights are known to get right on a sound engine. Each name has the
// largest size, in tokens, at which they did; it is 0 where the question has no size.
type Abilities map[string]int

// The names are stored.
const (
	knowsCapital = "capital"
	doesSum      = "sum"
	writesEssay  = "essay"
	recallsFact  = "recall"
	callsTool    = "tool-call-" // and the delivery
)

// ability is what a question asks of the model, beside a working engine.
type ability struct {
	name string
	size int
	// long is set where one answer holds so many tokens that it cannot be right by luck.
	long bool
}

// capableModels are the built-in variants' models. At their size, a miss is the engine's doing.
var capableModels = []string{
	"cyankiwi/gemma-4-26B-A4B-it-AWQ-4bit",
	"cyankiwi/gemma-4-31B-it-qat-AWQ-INT4",
	"Freaksterz/Qwen3.8-27B-SmoothQuant-W8A8-INT8",
	"Frozenlock/Qwen3.8-27B-int4-AutoRound",
	"Intel/Qwen3.6-35B-A3B-int4-mixed-AutoRound",
	"Lorbus/Qwen3.6-27B-int4-AutoRound",
	"lued/Qwen3.8-27B-INT8-W8A16-MTP",
	"unsloth/gemma-4-12b-it-GGUF",
	"unsloth/Qwen3.6-27B-MTP-GGUF",
}

func isCapable(model string) bool {
	repository, _, _ := strings.Cut(model, "@")
	return slices.ContainsFunc(capableModels, func(known string) bool { return strings.EqualFold(known, repository) })
}

func (t Target) knows(a ability) bool {
	size, shown := t.Known[a.name]
	return t.Capable || shown && a.size <= size
}

// missError is a wrong answer in sound language, as a weak model gives on a healthy engine.
type missError struct{ error }

func (e missError) Unwrap() error { return e.error }

func isMiss(err error) bool {
	_, missed := errors.AsType[missError](err)
	return missed
}

func miss(format string, args ...any) error { return missError{WrongAnswer(format, args...)} }

// missIfFluent is the error for a wrong answer in words. Degenerate ones are evidence against the engine.
func missIfFluent(answer reply, format string, args ...any) error {
	if isFluent(answer) {
		return miss(format, args...)
	}
	return WrongAnswer(format, args...)
}

// question is BestOfThree for an answer that takes an ability. Misses fail it only if the weights are
// known to have that.
func (g *gate) question(a ability, try attempt) part {
	return func(ctx context.Context) (string, error) {
		try := oncePerSeed(try)
		detail, err := BestOfThree(try)(ctx)
		switch known := g.knows(a); {
		case known && isMiss(err):
			return "", fmt.Errorf("%w, and these weights are known to get it right", err)
		case known:
			return detail, err
		case isWrongAnswer(err):
			return excuseMisses(ctx, try)
		case err == nil && g.Learn:
			return detail, g.learn(ctx, a, try)
		}
		return detail, err
	}
}

// excuseMisses passes a question that two seeds got wrong, unless two show a broken engine.
func excuseMisses(ctx context.Context, try attempt) (string, error) {
	var misses, flaws []error
	for _, seed := range seeds {
		_, err := try(ctx, seed)
		switch {
		case isMiss(err):
			misses = append(misses, err)
		case isWrongAnswer(err):
			flaws = append(flaws, err)
		case err != nil:
			return "", err
		}
		if len(misses) == 2 {
			break
		}
		if len(flaws) == 2 {
			return "", outvoted(err)
		}
	}
	if flaws != nil {
		return fmt.Sprintf("note: %v (and with one seed of three, %v)", misses[0], flaws[0]), nil
	}
	return fmt.Sprintf("note: %v (the model's limit; nothing points to the engine)", misses[0]), nil
}

// learn notes an ability that shows with every seed. A lucky answer would fail a healthy server later.
func (g *gate) learn(ctx context.Context, a ability, try attempt) error {
	for _, seed := range seeds {
		_, err := try(ctx, seed)
		if err != nil && ctx.Err() != nil {
			return whyStopped(ctx)
		}
		if err != nil {
			return nil // the check itself has passed
		}
		if a.long {
			break
		}
	}
	g.learning.Lock()
	defer g.learning.Unlock()
	g.learned[a.name] = a.size
	return nil
}
