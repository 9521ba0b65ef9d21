package verify

import (
	"context"
	"fmt"
	"strings"
	"time"

	"club/internal/engine/engines"
	"club/internal/remedy"
	"club/internal/variant"
)

const (
	defaultEssayTokens  = 2000
	defaultRecallTokens = 12000
	// A first request can spend 45 s compiling kernels, before or between its tokens.
	defaultFirstToken = 3 * time.Minute
	defaultNextToken  = time.Minute
	// An engine with fewer streams queues the rest, which is waiting behind progress.
	defaultStreams = 4
)

// Target is a server and what is planned for it. Only URL is required.
type Target struct {
	URL, APIKey string
	// Task decides which checks there are. Empty is chat.
	Task variant.Task
	// Models are the planned names. All must be listed and the first is used.
	// With none, the name is read from the server.
	Models []string
	// Context is the planned context of one request, or 0 for whatever the server says.
	Context int
	// Streams is how many requests may run side by side, or 0 if unknown.
	Streams int
	// Expect is nil when the features are unknown: the gate then tries them.
	Expect *Features
	// Insist is set where the user named those features, so that the model's template cannot excuse one.
	Insist bool
	// Capable weights have every ability, and others at least the Known ones.
	Capable bool
	Known   Abilities
	// Learn looks for further abilities, at the cost of asking with every seed.
	Learn       bool
	PrefixCache bool
	// DraftDepth is the number of tokens in a draft, or 0 to work it out from the counters.
	DraftDepth int
	// EssayTokens and RecallTokens size the quality check; 0 is the default.
	EssayTokens, RecallTokens int
	// MinAcceptance is the least acceptance length; 0 derives it from the draft depth.
	MinAcceptance float64
	// Skip names checks that do not apply to the model. Only variant.SkippableChecks count.
	Skip []string
	// FirstToken and NextToken are how long the engine may stand still before and
	// within a reply; 0 is the default.
	FirstToken, NextToken time.Duration
	// Inspect is the patches check, supplied by whoever owns the container.
	// Without it that check does not apply.
	Inspect func(context.Context) (Result, string)
}

// TargetOf returns what the gate holds a variant's server to, wherever it runs.
func TargetOf(v variant.Variant) Target {
	eng := engines.Of(v)
	traits, _ := eng.Traits(v) // an argument that cannot be read promises nothing
	features := Features{Tools: traits.Tools, Reasoning: traits.Reasoning, Speculative: traits.Speculative}
	return Target{
		Task: traits.Task, Models: eng.ListedNames(v.ServedNames), Context: traits.Context, Streams: traits.Streams,
		Expect: &features, Capable: isCapable(v.Model), PrefixCache: traits.PrefixCache, DraftDepth: traits.DraftDepth,
		EssayTokens: v.Verify.EssayTokens, RecallTokens: v.Verify.RecallTokens,
		MinAcceptance: v.Verify.MinAcceptance, Skip: v.Verify.Skip,
		FirstToken: v.Verify.FirstToken.Duration(), NextToken: v.Verify.NextToken.Duration(),
	}
}

// ParseTask reads the value of --task.
func ParseTask(name string) (variant.Task, error) {
	switch task := variant.Task(name); task {
	case "", variant.Chat, variant.Embed, variant.Rerank:
		return task, nil
	}
	return "", remedy.Attach(fmt.Errorf("unknown task %.100q", name), "give --task one of chat, embed, rerank")
}

// Features are what a server is meant to do beyond plain chat.
type Features struct{ Tools, Reasoning, Speculative bool }

// ParseFeatures reads the values of --expect, each a name or a list with commas.
func ParseFeatures(names []string) (Features, error) {
	var features Features
	for name := range strings.SplitSeq(strings.Join(names, ","), ",") {
		name = strings.TrimSpace(name)
		switch strings.ToLower(name) {
		case "":
		case "tools":
			features.Tools = true
		case "reasoning":
			features.Reasoning = true
		case "speculative":
			features.Speculative = true
		default:
			known := []string{"tools", "reasoning", "speculative"}
			err := fmt.Errorf("unknown feature %.100q%s", name, remedy.DidYouMean(name, known))
			return Features{}, remedy.Attach(err, "give --expect any of %s", strings.Join(known, ","))
		}
	}
	return features, nil
}
