package engine

import (
	"context"

	"club/internal/openai"
)

// Figure is what a counter or gauge means, whatever an engine calls it.
type Figure int

// The figures. An engine may lack any of them.
const (
	RunningRequests Figure = iota
	WaitingRequests
	KVUsage // the share of the KV cache in use, from 0 to 1
	GeneratedTokens
	PromptTokens       // counted only once a prefill ends
	CachedPromptTokens // the part of PromptTokens that was not computed
	Steps              // passes through the model
	Preemptions
	PrefixQueries // tokens looked up in the prefix cache
	PrefixHits
	Drafts
	DraftTokens
	AcceptedTokens
	ProcessStart // in seconds since 1970
)

// Metrics names what an engine counts, and reads its own routes.
type Metrics struct {
	// Names gives the meaning of each name in /metrics.
	Names map[string]Figure
	// AcceptedByPosition counts the accepted tokens at each place in a draft, told by PositionLabel.
	AcceptedByPosition, PositionLabel string

	// Props asks a server about itself, and gives the zero value for another engine.
	Props func(context.Context, *openai.Client) Props
	// Unfinished is nil unless GeneratedTokens leaves a reply out until it ends.
	Unfinished func(context.Context, *openai.Client) (work Unfinished, known bool)
}

// Props is what a server says about itself. The zero value says nothing.
type Props struct {
	// Version is the engine's name and release.
	Version string
	// Context, of one request, may have been rounded up by as much as ContextPadding.
	Context, ContextPadding int
	Streams                 int
	// NoTools is set when the chat template is known to have no place for tools.
	NoTools bool
	// DraftsInReply is set when each reply counts its own drafts, and /metrics does not.
	DraftsInReply bool
}

// Unfinished is the work on requests that have not ended.
type Unfinished struct {
	GeneratedTokens float64
	Prefilling      bool
}
