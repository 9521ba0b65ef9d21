package vllm

import (
	"club/internal/engine"
	"club/internal/variant"
)

const pinMemory = "VLLM_WSL2_ENABLE_PIN_MEMORY"

var (
	// In these releases the V2 model runner fails without pinned memory, and the variable allows it.
	runnerNeedsPinning = engine.Range{From: engine.Version{0, 24, 0}, To: engine.Version{0, 29, 999}}
	hybridsUseV2From   = engine.Version{0, 29, 0}
)

// allowPinnedMemory is for WSL2, where vLLM pins none unasked. Pinning is a
// little slower there, so a launch that is known to boot without it is left alone.
func allowPinnedMemory(s *engine.Setup, v variant.Variant) {
	_, chosen := s.Env[pinMemory]
	version, known := versions.Of(v.Image)
	asksForV2 := s.Env["VLLM_USE_V2_MODEL_RUNNER"] == "1"
	usesV1 := !asksForV2 && hybrid.MatchString(v.Model) && version.Before(hybridsUseV2From)
	if chosen || known && (usesV1 || !runnerNeedsPinning.Holds(version)) {
		return
	}
	s.Env[pinMemory] = "1"
	s.Reasons[pinMemory] = `without it, vLLM's V2 model runner fails on WSL2 with "UVA is not available"`
}
