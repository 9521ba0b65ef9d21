package tune

import (
	"context"
	"fmt"
	"slices"
	"time"

	"club/internal/engine"
	"club/internal/measure"
	"club/internal/measure/bench"
	"club/internal/measure/results"
	"club/internal/progress"
)

const (
	trialRounds, rematchRounds = 3, 5
	// leastShare of a shape's size is what a probe measures.
	leastShare = 1.0 / 16
	// crowd is the fewest streams at which a total speed is taken, for club compare's chart.
	crowd = 4
)

// workload is what every trial is given to do.
type workload struct {
	Goal engine.Goal `json:"goal"`
	Load int         `json:"load"`
	// Share is how much of the benchmark's own sizes the budget has time for.
	Share float64 `json:"share"`
	// Context is the start's, and Tokens the size of a scored request on it.
	Context int `json:"context"`
	Tokens  int `json:"tokens"`
}

func (w workload) String() string {
	switch w.Goal {
	case engine.ForChat:
		return "tokens a second for one user, on prose and code"
	case engine.ForAgents:
		return fmt.Sprintf("turns a minute, of %d agents whose contexts grow", w.Load)
	case engine.ForBatch:
		return fmt.Sprintf("tokens a second in all, with %d requests at once", w.Load)
	}
	return "the tokens of context for one request, proved with a long prompt"
}

func (w workload) unit() string {
	switch w.Goal {
	case engine.ForAgents:
		return "turns/min"
	case engine.ForContext:
		return "tokens"
	}
	return "tok/s"
}

// fitTo sizes the workload by a probe, so that measuring the start takes about so long.
func (w *workload) fitTo(ctx context.Context, server *measure.Server, limit time.Duration, report progress.Sink) error {
	report.Step("Sizing the work to the budget")
	w.Context, w.Share = server.Context, leastShare
	probe, began := w.scored(1), time.Now()
	probe.Warmups = 0
	if err := failureOf(ctx, bench.Run(ctx, server, probe, unshown)); err != nil {
		return err
	}
	const passes = 1 + trialRounds // with the warm-up
	w.Share = min(max(leastShare*limit.Seconds()/(passes*time.Since(began).Seconds()), leastShare), 1)
	return nil
}

func unshown(progress.Event) {}

func (w workload) size(full int) int {
	const fewestTokens = 16
	return max(fewestTokens, int(w.Share*float64(full)))
}

func (w workload) sizes(shape string) (prompt, reply int) {
	prompt, reply = bench.Sizes(shape)
	return w.size(prompt), w.size(reply)
}

func repeating(rounds int) bench.Options {
	o := bench.Defaults()
	o.Warmups, o.Runs, o.Rounds = 1, rounds, rounds
	return o
}

// scored is the benchmark that gives the goal's score.
func (w workload) scored(rounds int) bench.Options {
	o := repeating(rounds)
	switch w.Goal {
	case engine.ForChat:
		o.Shapes = []string{"narrative", "code"}
		_, o.MaxTokens = w.sizes("code") // the shorter of the two
	case engine.ForAgents:
		o.Shapes, o.Streams = []string{bench.Session}, []int{w.Load}
		o.PromptTokens, o.MaxTokens = w.sizes(bench.Session)
	default:
		return w.generation(o)
	}
	return o
}

func (w workload) generation(o bench.Options) bench.Options {
	o.Shapes, o.Streams = []string{"generation"}, []int{1, max(w.Load, crowd)}
	if w.Goal == engine.ForBatch {
		o.Streams = []int{1, w.Load}
	}
	o.PromptTokens, o.MaxTokens = w.sizes("generation")
	return o
}

// measure takes the goal's figures, and those that club compare draws.
func (w workload) measure(ctx context.Context, server *measure.Server, rounds int, report progress.Sink) results.Run {
	served := server.Context
	if w.Context > 0 { // a longer context must not lengthen the prompts
		server.Context = min(served, w.Context)
	}
	var drawn results.Run
	if w.Goal == engine.ForChat || w.Goal == engine.ForAgents {
		// First, since an engine may build kernels for its first batch, and a session has no warm-up.
		drawn = bench.Run(ctx, server, w.generation(repeating(1)), report)
		if failureOf(ctx, drawn) != nil {
			return drawn
		}
	}
	run := joined(bench.Run(ctx, server, w.scored(rounds), report), drawn)
	server.Context = served
	if w.Goal != engine.ForContext || served <= w.Context || failureOf(ctx, run) != nil {
		return run
	}
	// An engine that boots with a context can still run out of memory on the way to it.
	proof := repeating(1)
	proof.Warmups, proof.Shapes, proof.PromptTokens = 0, []string{"prefill-90k"}, served*9/10
	report.Step("Proving the context, with a prompt of %d tokens", proof.PromptTokens)
	return joined(run, bench.Run(ctx, server, proof, unshown))
}

func joined(run, more results.Run) results.Run {
	run.Figures, run.Failures = slices.Concat(run.Figures, more.Figures), slices.Concat(run.Failures, more.Failures)
	for _, note := range more.Notes {
		if !slices.Contains(run.Notes, note) {
			run.Notes = append(run.Notes, note)
		}
	}
	return run
}

// samples gives a run's scores, one a round. Higher is better.
func (w workload) samples(run results.Run, context int) []float64 {
	switch w.Goal {
	case engine.ForChat:
		prose, code := samplesOf(run, "narrative", 0, "wall"), samplesOf(run, "code", 0, "wall")
		means := make([]float64, min(len(prose), len(code)))
		for i := range means {
			means[i] = (prose[i] + code[i]) / 2
		}
		return means
	case engine.ForAgents:
		return samplesOf(run, bench.Session, w.Load, "turn-rate")
	case engine.ForBatch:
		return samplesOf(run, "generation", w.Load, "aggregate")
	}
	return []float64{float64(context)}
}

func samplesOf(run results.Run, shape string, streams int, name string) []float64 {
	for _, f := range run.Figures {
		if f.Shape == shape && f.Streams == streams && f.Name == name {
			return f.Samples
		}
	}
	return nil
}

func failureOf(ctx context.Context, run results.Run) error {
	if len(run.Failures) > 0 {
		first := run.Failures[0]
		return fmt.Errorf("a request failed (%s): %s", first.Cause, first.Error)
	}
	return context.Cause(ctx)
}
