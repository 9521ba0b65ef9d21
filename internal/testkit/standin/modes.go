package standin

// Mode is a fault or a healthy oddity. A fault shows when the engine has the
// feature it concerns: tools, reasoning, a drafter or the prefix cache.
type Mode struct {
	Name string
	// Fails is the check of the gate that must fail, or "" for a healthy oddity.
	Fails string
}

const (
	wrongName          = "wrong-name"
	wrongContext       = "wrong-context"
	linkContradicted   = "link-contradicted" // shows only in the boot log
	onCPU              = "on-cpu"            // shows only in the boot log
	exclamations       = "exclamations"
	frozen             = "frozen" // accepts requests and never generates; /health stays 200
	streamedCallAsText = "streamed-call-as-text"
	callAsText         = "call-as-text"
	brokenArguments    = "broken-arguments"
	wrongArguments     = "wrong-arguments"
	tagBesideCall      = "tag-beside-call"
	untaggedCall       = "untagged-call"
	forcedCallLost     = "forced-call-lost" // from a weak model
	cutStream          = "cut-stream"
	noDone             = "no-done"
	noFinishReason     = "no-finish-reason"
	errorEvent         = "error-event"
	bufferedStream     = "buffered-stream"
	parserOff          = "reasoning-parser-off"
	endlessThinking    = "endless-thinking"
	lateLoop           = "late-loop"
	strayTag           = "stray-tag"
	varietyCollapse    = "variety-collapse"
	lateGarbage        = "late-garbage"
	longPromptCollapse = "long-prompt-collapse"
	corruptCache       = "corrupt-cache"
	longPromptGarbage  = "long-prompt-garbage" // from a weak model, as is the next
	cacheGarbage       = "cache-garbage"
	noDrafter          = "no-drafter"
	lowAcceptance      = "low-acceptance"

	reasoningContent  = "reasoning-content"
	nullContent       = "null-content"
	crlf              = "crlf"
	comments          = "comments"
	bareUsageChunk    = "bare-usage-chunk" // "choices" is missing, not just empty
	multiTokenChunks  = "multi-token-chunks"
	llamaCpp          = "llama-cpp"
	llamaCppNoMetrics = "llama-cpp-no-metrics"
	oneWrongAnswer    = "one-wrong-answer" // misses Paris the first time it is asked
	shortEssays       = "short-essays"
	otherWording      = "other-wording"
	alwaysThinks      = "always-thinks"
	weakModel         = "weak-model" // fluent, but wrong about everything, and calls a tool only when forced
)

const (
	nanVectors      = "nan-vectors"
	zeroVectors     = "zero-vectors"
	constantVectors = "constant-vectors"
	changingSize    = "changing-size"
	paddingLeaks    = "padding-leaks" // a batch changes each vector
	nanScores       = "nan-scores"
	constantScores  = "constant-scores"
	reversedRanking = "reversed-ranking"
	firstWins       = "first-wins"
	smallBatch      = "small-batch" // refuses long inputs
)

// poolingFaults are those of an engine that embeds and reranks.
var poolingFaults = []string{
	nanVectors, zeroVectors, constantVectors, changingSize, paddingLeaks,
	nanScores, constantScores, reversedRanking, firstWins, smallBatch,
}

// Modes lists every fault of a chat engine, then every oddity.
func Modes() []Mode {
	return []Mode{
		{wrongName, "reachable"},
		{wrongContext, "reachable"},
		{linkContradicted, "patches"},
		{onCPU, "patches"},
		{exclamations, "completion"},
		{frozen, "completion"},
		{streamedCallAsText, "tools"},
		{callAsText, "tools"},
		{brokenArguments, "tools"},
		{wrongArguments, "tools"},
		{tagBesideCall, "tools"},
		{untaggedCall, "tools"},
		{forcedCallLost, "tools"},
		{cutStream, "streaming"},
		{noDone, "streaming"},
		{noFinishReason, "streaming"},
		{errorEvent, "streaming"},
		{bufferedStream, "streaming"},
		{parserOff, "reasoning"},
		{endlessThinking, "reasoning"},
		{lateLoop, "quality"},
		{strayTag, "quality"},
		{varietyCollapse, "quality"},
		{lateGarbage, "quality"},
		{longPromptCollapse, "quality"},
		{corruptCache, "quality"},
		{longPromptGarbage, "quality"},
		{cacheGarbage, "quality"},
		{noDrafter, "acceptance"},
		{lowAcceptance, "acceptance"},

		{reasoningContent, ""},
		{nullContent, ""},
		{crlf, ""},
		{comments, ""},
		{bareUsageChunk, ""},
		{multiTokenChunks, ""},
		{llamaCpp, ""},
		{llamaCppNoMetrics, ""},
		{oneWrongAnswer, ""},
		{shortEssays, ""},
		{otherWording, ""},
		{alwaysThinks, ""},
		{weakModel, ""},
	}
}

func modeNames() []string {
	var names []string
	for _, mode := range Modes() {
		names = append(names, mode.Name)
	}
	return append(names, poolingFaults...)
}
