description: Qwen3.8-27B in eight bits on two cards, 262K context, the closest to the full model
extends: base/qwen38-27b
model: lued/Qwen3.8-27B-INT8-W8A16-MTP
container: vllm-qwen38-27b-fidelity
port: 8040
patches: [mamba-drop-eagle-block]
args:
  speculative-config: {method: mtp, num_speculative_tokens: 3}
measured:
  - rig: two RTX 3090s at 265 W
    engine: vLLM 0.29.0, outside Docker
    by: sshJerry/llama-server-scripts
    note: decodes 76 to 110 tokens a second; the pool is approximate
    figures: {prefill-tps: 1882, pool-tokens: 266000}
