package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"club/internal/openai"
)

const (
	// The least acceptance length for drafts of fullDraftDepth tokens or more.
	defaultMinAcceptance = 2.0
	fullDraftDepth       = 3

	copyTokens = 200
	// Copying is predictable for every kind of drafter, n-gram lookup included.
	copyPrompt = `Repeat the following text exactly, and write nothing else.

Every morning the keeper of the lighthouse walks up the stairs to the top of the tower. He opens the door, cleans the
glass and looks out over the sea. When the weather is good, he can see the boats leave the harbor one after the other.
When the weather is bad, he can see nothing at all, and he turns on the light even though it is the middle of the day.
In the afternoon he writes down the speed of the wind and the height of the waves in a large book. In the evening he
makes a cup of tea, sits down by the window and waits for the boats to come home.`
)

// acceptance is check 8: the drafter is there, and its drafts are accepted.
func (g *gate) acceptance() check {
	exempt := g.exemption(nameAcceptance, func(f Features) bool { return f.Speculative })
	return check{name: nameAcceptance, exempt: exempt, parts: []part{BestOfThree(g.measureAcceptance)}}
}

func (g *gate) measureAcceptance(ctx context.Context, seed int) (string, error) {
	measure := g.draftsFromCounters
	if g.props.DraftsInReply {
		measure = g.draftsFromTimings
	}
	work, err := measure(ctx, openai.Request{
		Messages:    openai.UserSays(copyPrompt),
		MaxTokens:   g.shrink(copyTokens, 0.25),
		Temperature: new(0.0),
		Seed:        seed,
	})
	if err != nil {
		return "", err
	}
	length := work.Length()
	depth := cmp.Or(g.DraftDepth, max(1, int(math.Round(float64(work.DraftTokens)/float64(work.Drafts)))))
	least := cmp.Or(g.MinAcceptance, minAcceptance(depth))
	if length < least {
		return "", WrongAnswer("acceptance length is %.2f over %d drafts, under the %.2f needed",
			length, work.Drafts, least)
	}
	return fmt.Sprintf("acceptance length is %.2f over %d drafts (%.2f needed)", length, work.Drafts, least), nil
}

// minAcceptance asks of a shallow draft the same share of its tokens as of a full one.
func minAcceptance(depth int) float64 {
	return 1 + (defaultMinAcceptance-1)*float64(min(depth, fullDraftDepth))/fullDraftDepth
}

// draftsFromCounters takes the difference of the engine's counters across one request.
func (g *gate) draftsFromCounters(ctx context.Context, request openai.Request) (openai.Speculation, error) {
	before, known := g.read(ctx).Speculation()
	if !known {
		return before, explain(ctx, g.noDrafter("/metrics has no counters of speculative decoding"))
	}
	if _, err := g.ask(ctx, streamed, request); err != nil {
		return before, err
	}
	after, known := g.read(ctx).Speculation()
	work := after.Since(before)
	switch {
	case !known || work.Drafts < 0:
		err := errors.New("the counters in /metrics vanished or went back during the check; did the engine restart?")
		return work, explain(ctx, err)
	case work.Drafts == 0:
		return work, errors.New("the drafter made no drafts during a whole reply")
	}
	return work, nil
}

func (g *gate) draftsFromTimings(ctx context.Context, request openai.Request) (openai.Speculation, error) {
	answer, err := g.ask(ctx, streamed, request)
	if err != nil {
		return openai.Speculation{}, err
	}
	work := answer.Timings.Speculation()
	if work.Drafts == 0 {
		return work, g.noDrafter("the reply's timings show no drafts")
	}
	return work, nil
}

func (g *gate) noDrafter(evidence string) error {
	if g.Expect == nil {
		return NotApplicableError(evidence)
	}
	return fmt.Errorf("a drafter is expected, but %s", evidence)
}
