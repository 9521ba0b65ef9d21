description: A small real model under vLLM on one card, with the gate at its default sizes
image: vllm/vllm-openai:v0.25.1
model: HuggingFaceTB/SmolLM2-135M-Instruct
served-name: small
gpus: {count: 1}
args:
  max-model-len: 8192
  max-num-seqs: 8
  # The same cache on any card, with room left for a desktop.
  kv-cache-memory-bytes: 1073741824
  gpu-memory-utilization: 0.05
  enforce-eager: true
  enable-prefix-caching: true
  # The model never calls a tool by itself, so the gate has to force it.
  enable-auto-tool-choice: true
  tool-call-parser: hermes
env:
  # Its kernels take minutes to compile.
  VLLM_USE_FLASHINFER_SAMPLER: 0
