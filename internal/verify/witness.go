package verify

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"club/internal/openai"
)

const (
	witnessTokens = 24
	// A copy leaves the model few close calls for other requests in the batch to tip, and every
	// kind of drafter can predict it.
	witnessPrompt = "Repeat the following text exactly, and write nothing else.\n\n" +
		"Every morning the keeper of the lighthouse walks up the stairs to the top of the tower, " +
		"cleans the glass, and looks out."

	// keptAcceptance is the share of its accepted tokens that a drafter must keep.
	keptAcceptance = 0.75
)

// Witness is an engine's greedy reply to a fixed question, or its scores for fixed texts. Taken
// before parking and again afterwards, it shows whether the same engine came back.
type Witness struct {
	Reply  string `json:"reply"`
	Fluent bool   `json:"fluent"`
	// Accepted is the number of accepted tokens in a draft, on average.
	Accepted float64       `json:"accepted,omitempty"`
	Took     time.Duration `json:"took"`
}

// TakeWitness asks the target. The caller sets the deadline.
func TakeWitness(ctx context.Context, target Target) (Witness, error) {
	began := time.Now()
	g, ctx := newGate(ctx, target)
	defer g.halt(nil)
	if _, err := g.reachable(ctx); err != nil {
		return Witness{}, err
	}
	if _, prove := g.poolingProof(); prove != nil {
		scores, err := prove(ctx)
		return Witness{Reply: scores, Fluent: true, Took: time.Since(began)}, err
	}
	before, _ := g.read(ctx).Speculation()
	answer, err := g.streamWatched(ctx, openai.Request{
		Model: g.model, Messages: openai.UserSays(witnessPrompt), MaxTokens: witnessTokens,
		Temperature: new(0.0), Seed: firstSeed,
		// A cached prompt is computed differently, and would leave the prefill untested.
		CacheSalt: rand.Text(), CachePrompt: new(false),
	})
	if err != nil {
		return Witness{}, err
	}
	drafted := answer.Timings.Speculation()
	if after, counted := g.read(ctx).Speculation(); counted {
		drafted = after.Since(before)
	}
	witness := Witness{Reply: answer.Reasoning + answer.Content, Took: time.Since(began)}
	answer.Content = witness.Reply
	witness.Fluent = isFluent(answer)
	if drafted.Drafts > 0 {
		witness.Accepted = drafted.Length() - 1
	}
	return witness, nil
}

// Doubt says how a later witness differs from this one, or is nil.
func (w Witness) Doubt(later Witness) error {
	switch {
	case later.Reply != w.Reply:
		return fmt.Errorf("it says %.60q, and said %.60q before", later.Reply, w.Reply)
	case later.Accepted < keptAcceptance*w.Accepted:
		return fmt.Errorf("%.2f tokens of a draft are accepted, and %.2f were before", later.Accepted, w.Accepted)
	}
	return nil
}
