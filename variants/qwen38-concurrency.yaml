description: Qwen3.8-27B with four-bit weights and eight-bit activations on two cards, eight streams
extends: base/qwen38-27b
model: Frozenlock/Qwen3.8-27B-int4-AutoRound
container: vllm-qwen38-27b-concurrency
port: 8042
patches: [inc-w4a8, negscale-fold]
args:
  quantization: auto_round
  max-num-seqs: 8
  attention-backend: FLASHINFER
env:
  VLLM_FLASHINFER_WORKSPACE_BUFFER_SIZE: 201326592
  # To turn this off, set it to null: an empty value crashes vLLM.
  VLLM_MARLIN_INPUT_DTYPE: int8
measured:
  - rig: two RTX 3090s at 265 W
    engine: vLLM 0.29.0, outside Docker
    by: sshJerry/llama-server-scripts
    note: the pool is approximate
    figures: {prefill-tps: 3301, total-tps-at-8-streams: 342, pool-tokens: 483000}
