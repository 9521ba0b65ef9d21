package launch

import (
	"club/internal/engine/engines"
	"club/internal/variant"
	"club/internal/verify"
)

// GateTarget returns what the gate holds a variant's server to, wherever it runs.
func GateTarget(v variant.Variant) verify.Target {
	eng := engines.Of(v)
	traits, _ := eng.Traits(v) // an argument that cannot be read promises nothing
	features := verify.Features{Tools: traits.Tools, Reasoning: traits.Reasoning, Speculative: traits.Speculative}
	return verify.Target{
		Models: eng.ListedNames(v.ServedNames), Context: traits.Context, Streams: traits.Streams,
		Expect: &features, PrefixCache: traits.PrefixCache, DraftDepth: traits.DraftDepth,
		EssayTokens: v.Verify.EssayTokens, RecallTokens: v.Verify.RecallTokens,
		MinAcceptance: v.Verify.MinAcceptance, Skip: v.Verify.Skip,
		FirstToken: v.Verify.FirstToken.Duration(), NextToken: v.Verify.NextToken.Duration(),
	}
}
