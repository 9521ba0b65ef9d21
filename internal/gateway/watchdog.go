package gateway

import (
	"context"
	"slices"
	"time"

	"club/internal/openai"
)

const (
	maxRestarts   = 3
	restartWindow = time.Hour
	// slowestPrefill, in bytes a second, is about 25 tokens: what an engine that
	// shows no counters is allowed for the prompts that it has.
	slowestPrefill = 100
	lookInterval   = 5 * time.Second
)

type verdict int

const (
	quiet verdict = iota
	working
	frozen
	beyondHelp
)

// watchdog tells a frozen engine from a busy one. Both answer /health.
type watchdog struct {
	patience time.Duration

	engine   *upstream
	looked   time.Time
	marks    marks
	stuck    time.Time // since when it has had work and shown no progress
	restarts []time.Time
}

// marks change whenever an engine works. A prefill sends nothing, but fills the KV cache.
type marks struct {
	relayed  int64
	activity float64
}

func (w *watchdog) look(ctx context.Context, state doorState) verdict {
	if time.Since(w.looked) < min(w.patience/4, lookInterval) {
		return quiet
	}
	w.looked = time.Now()
	u := state.open
	verdict := w.judge(state, u.metrics(ctx, time.Second), time.Now())
	if verdict == frozen && u.answers(ctx, min(w.patience, lookInterval)) {
		w.stuck = time.Time{} // one request is lost in it, and the engine is not frozen
		return working
	}
	if verdict == frozen {
		return w.spendRestart(time.Now())
	}
	return verdict
}

func (w *watchdog) judge(state doorState, metrics openai.Metrics, now time.Time) verdict {
	seen := marks{state.open.relayed.Load(), w.marks.activity}
	activity, counted := metrics.Activity()
	if counted {
		seen.activity = activity
	}
	inEngine, _ := metrics.InFlight()
	moved, replaced := seen != w.marks, w.engine != state.open
	w.engine, w.marks = state.open, seen
	switch {
	case moved && !replaced:
		w.stuck = time.Time{}
		return working
	case replaced || state.inFlight+inEngine == 0:
		w.stuck = time.Time{}
		return quiet
	case w.stuck.IsZero():
		w.stuck = now
	}
	limit := w.patience
	if !counted {
		limit += time.Duration(state.inFlightBytes/slowestPrefill) * time.Second
	}
	if now.Sub(w.stuck) < limit {
		return working
	}
	return frozen
}

func (w *watchdog) spendRestart(now time.Time) verdict {
	w.stuck = time.Time{}
	w.restarts = slices.DeleteFunc(w.restarts, func(at time.Time) bool { return now.Sub(at) > restartWindow })
	if len(w.restarts) >= maxRestarts {
		return beyondHelp
	}
	w.restarts = append(w.restarts, now)
	return frozen
}

// answers asks for one token.
func (u *upstream) answers(ctx context.Context, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	client, err := openai.New(u.URL, u.APIKey)
	if err == nil {
		_, err = client.Chat(ctx, openai.Request{Model: u.Model, MaxTokens: 1, Messages: []openai.Message{{Role: "user", Content: "Hello"}}})
	}
	return err == nil
}
