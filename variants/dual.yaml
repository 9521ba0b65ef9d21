description: Qwen3.6-27B on two cards, 262K context, two streams
status: stable
extends: base/qwen36-27b
container: vllm-qwen36-27b-dual
port: 8010
gpus: {count: 2, min-memory: 19GiB}
args:
  max-model-len: 262144
  max-num-seqs: 2
  max-num-batched-tokens: 8192
  long-prefill-token-threshold: 2048
  speculative-config: {method: mtp, num_speculative_tokens: 3}
  # With MTP, the prefix cache silently corrupts a hybrid model's state.
  enable-prefix-caching: false
env:
  VLLM_USE_FLASHINFER_SAMPLER: 0
measured:
  - rig: two RTX 3090s on PCIe
    engine: vLLM v0.25.1
    by: club-3090
    figures: {prose-tps: 70, code-tps: 90, gb-a-card: 22.5, pool-tokens: 632000}
