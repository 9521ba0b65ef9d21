// Package verify is the gate: the checks that tell a working inference server from one
// that only looks healthy. A chat model has eight.
package verify

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"club/internal/engine"
	"club/internal/openai"
)

// gate is one run against one target.
type gate struct {
	Target
	client *openai.Client
	// halt ends every request, for a fault that leaves nothing more to learn.
	halt context.CancelCauseFunc

	// Settled by the reachable check and the warm-up, before checks run side by side.
	model       string
	props       engine.Props
	hasCounters bool

	alwaysThinks atomic.Bool
	progress     progress
	learning     sync.Mutex
	learned      Abilities
}

// Run puts the target through the gate. It calls onCheck, which may be nil, as
// each check finishes, and never concurrently.
func Run(ctx context.Context, target Target, onCheck func(Check)) Report {
	g, serving := newGate(ctx, target)
	defer g.halt(nil)
	checks := newRunner(onCheck)

	if !checks.run(serving, check{name: nameReachable, parts: []part{g.reachable}}) {
		g.halt(fmt.Errorf("the %s check failed", nameReachable))
	}

	// The container can be inspected even when its server does not answer.
	var inspection sync.WaitGroup
	inspection.Go(func() { checks.run(ctx, g.patches()) })
	names := g.runTask(serving, checks)
	inspection.Wait()

	report := checks.report(g.model, names)
	if report.OK {
		report.Learned = g.learned
	}
	return report
}

// runTask runs the checks that depend on the task, and returns the names of all that it has.
func (g *gate) runTask(ctx context.Context, checks *runner) []string {
	if pooling := g.poolingChecks(); pooling != nil {
		names := []string{nameReachable, namePatches}
		for _, c := range pooling {
			checks.run(ctx, c)
			names = append(names, c.name)
		}
		return names
	}
	g.warmUp(ctx)
	checks.runSideBySide(ctx, g.Streams, g.conversations())
	// Its counters are engine-wide, so it runs alone.
	checks.run(ctx, g.acceptance())
	return Names()
}

// Probe proves that a server which once passed the gate works again: it lists
// the planned name and gives one real, sane answer.
func Probe(ctx context.Context, target Target) error {
	g, ctx := newGate(ctx, target)
	defer g.halt(nil)
	if _, err := g.reachable(ctx); err != nil {
		return fmt.Errorf("%s: %w", nameReachable, err)
	}
	name, prove := g.poolingProof()
	if prove == nil {
		name, prove = nameCompletion, g.capital()
	}
	if _, err := prove(ctx); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func newGate(ctx context.Context, target Target) (*gate, context.Context) {
	target.EssayTokens = cmp.Or(max(0, target.EssayTokens), defaultEssayTokens)
	target.RecallTokens = cmp.Or(max(0, target.RecallTokens), defaultRecallTokens)
	target.FirstToken = cmp.Or(max(0, target.FirstToken), defaultFirstToken)
	target.NextToken = cmp.Or(max(0, target.NextToken), defaultNextToken)
	ctx, halt := context.WithCancelCause(ctx)
	return &gate{Target: target, halt: halt, learned: Abilities{}}, ctx
}

// conversations returns checks 3 to 7 in the order they should start.
func (g *gate) conversations() []check {
	if g.Streams == 1 {
		// The total is the same in any order, so the quick verdicts come first.
		return []check{g.completion(), g.tools(), g.streaming(), g.reasoning(), g.quality()}
	}
	// The essay takes longest, and the others fit beside it.
	return []check{g.quality(), g.completion(), g.tools(), g.streaming(), g.reasoning()}
}

// warmUp is unscored. A frozen engine halts the gate here; any other fault is
// left for the check that it belongs to.
func (g *gate) warmUp(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	question := openai.UserSays("Count from one to twenty.")
	_, _ = g.streamWatched(ctx, openai.Request{Model: g.model, Messages: question, MaxTokens: 16, Seed: firstSeed})
	_, g.hasCounters = g.read(ctx).Activity()
}
