description: Qwen3.8-27B with eight-bit weights and activations on two cards, 262K context, fast prefill
extends: base/qwen38-27b
model: Freaksterz/Qwen3.8-27B-SmoothQuant-W8A8-INT8
container: vllm-qwen38-27b-prefill
port: 8041
patches: [mamba-drop-eagle-block]
args:
  gpu-memory-utilization: 0.91
  attention-backend: FLASHINFER
  speculative-config: {method: mtp, num_speculative_tokens: 3}
env:
  VLLM_FLASHINFER_WORKSPACE_BUFFER_SIZE: 201326592
measured:
  - rig: two RTX 3090s at 265 W
    engine: vLLM 0.29.0, outside Docker
    by: sshJerry/llama-server-scripts
    note: decodes 65 to 72 tokens a second; the pool is approximate
    figures: {prefill-tps: 2773, pool-tokens: 266000}
