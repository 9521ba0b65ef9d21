package fit

import (
	"cmp"
	"math"
	"strings"

	"club/internal/topology"
)

// These are calibrated, not derived. docs/fit.md says on which boots.
const (
	libraries      = 0.15 * gib // cuBLAS and kernels, loaded after vLLM's first measure
	communicator   = 0.13 * gib // NCCL
	graphPerLayer  = 0.4 * mib  // for each batch size that is captured
	bytesPerLogit  = 36         // the sampler's copies
	compiler       = 0.1 * gib  // torch.compile, beside its copy of the embeddings
	int8Inputs     = 0.2 * gib  // W4A8
	int8InputsHeld = 1.1 * gib  // W4A8 again, once vLLM counts all that the process holds
)

// flashInferWorkspace is vLLM's default.
const flashInferWorkspace = 394 * mib

// Memory is how one card is shared out.
type Memory struct {
	Card     topology.Bytes `json:"card_bytes"`
	Weights  topology.Bytes `json:"weights_bytes"`
	Overhead topology.Bytes `json:"overhead_bytes"`
	Pool     topology.Bytes `json:"pool_bytes"`
	// Compiling is how much smaller the pool is in a boot that compiles, as the first one does.
	Compiling topology.Bytes `json:"compiling_bytes,omitempty"`
}

// Usable is what CUDA offers of a card: the driver keeps a part, which on a
// 24 GiB RTX 3090 leaves 23.56 GiB.
func Usable(card topology.Card) topology.Bytes {
	if card.Reserved > 0 || card.UnifiedMemory {
		return card.Memory - card.Reserved
	}
	return topology.Bytes(float64(card.Memory) * 23.56 / 24)
}

func (s server) memory(pool float64) Memory {
	return Memory{
		Card: bytesOf(s.card), Weights: bytesOf(s.loadedWeights()), Overhead: bytesOf(s.overhead()),
		Pool: bytesOf(pool), Compiling: bytesOf(s.compiling()),
	}
}

func bytesOf(size float64) topology.Bytes { return topology.Bytes(min(size, 1<<60)) }

// room is what weights and overhead leave for the pool. It may be negative.
func (s server) room() float64 {
	budget := s.card * s.utilization
	if s.fixedPool > 0 || s.fixedBlocks > 0 {
		budget = s.card // a pool of fixed size ignores utilization
	}
	return budget - s.loadedWeights() - s.overhead()
}

func (s server) loadedWeights() float64 {
	total := s.weights
	if s.textOnly() {
		total -= s.vision.weights
	}
	layers := s.layers + s.mtpLayers
	if !s.mtp {
		layers = s.layers
		total -= s.mtpLayers * s.layerWeights()
	}
	if s.args.Text("quantization") == "fp8" && !s.quantized {
		total -= layers * s.layerWeights() / 2
	}
	if s.inFloat32() && !s.quantized {
		total *= 2
	}
	if s.draft != nil {
		total += s.draft.weights
	}
	return max(0, total/(s.tensor*s.stages)-s.offloaded)
}

func (s server) overhead() float64 {
	total := libraries + s.activations() + s.graphs()
	if s.tensor*s.stages > 1 {
		total += communicator
	}
	if s.env["VLLM_MARLIN_INPUT_DTYPE"] != "" {
		total += int8Inputs
		if s.since(27) {
			total += int8InputsHeld
		}
	}
	return total
}

// activations is the peak of vLLM's trial run, whose three parts take turns.
func (s server) activations() float64 {
	peak := s.batch * half * (3*s.mlp/s.tensor + 4*s.hidden)
	if !s.encoder {
		peak = max(peak, min(float64(s.streams), s.batch)*s.vocab*bytesPerLogit)
	}
	if s.textOnly() || s.args.Flag("skip-mm-profiling", false) {
		return peak
	}
	patches := cmp.Or(s.vision.patches, 4*s.batch)
	return max(peak, patches*half*(2*s.vision.mlp/s.tensor+6*s.vision.hidden))
}

// compiling is what torch.compile adds to the trial run's peak, which is as large as the input embeddings.
// A model that takes images looks its embeddings up outside the compiled graph.
func (s server) compiling() float64 {
	if s.args.Flag("enforce-eager", false) {
		return 0
	}
	if s.vision.layers > 0 && !s.textOnly() {
		return compiler
	}
	return compiler + max(0, s.vocab*s.hidden*half/s.tensor-s.activations())
}

// graphs is what vLLM sets aside for CUDA graphs, as it has since v0.21.
func (s server) graphs() float64 {
	counted := cmp.Or(s.env["VLLM_MEMORY_PROFILER_ESTIMATE_CUDAGRAPHS"], "1") != "0" && s.since(21)
	if !counted || s.args.Flag("enforce-eager", false) {
		return 0
	}
	largest := min(2*float64(s.streams)*(1+s.depth), 512)
	// The sizes are 1, 2 and 4, then steps of 8 up to 256, then steps of 16.
	sizes := min(3, 1+math.Floor(math.Log2(largest)))
	sizes += math.Floor(min(largest, 256)/8) + math.Floor(max(0, largest-256)/16)
	return sizes*s.layers/s.stages*graphPerLayer + s.workspace()
}

// workspace is FlashInfer's, which is in use by the time of the measure only
// if whole steps are captured. A drafter rules that out.
func (s server) workspace() float64 {
	backend := strings.ToUpper(s.args.Text("attention-backend"))
	if flashInfer := backend == "FLASHINFER" || backend == "" && s.kv() == kv8; !flashInfer || s.speculative {
		return 0
	}
	size, _ := number(s.env["VLLM_FLASHINFER_WORKSPACE_BUFFER_SIZE"])
	return cmp.Or(size, flashInferWorkspace)
}
