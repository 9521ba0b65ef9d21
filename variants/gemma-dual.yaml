description: Gemma 4 31B on two cards, 229K context with images, two streams
extends: base/gemma4
model: cyankiwi/gemma-4-31B-it-qat-AWQ-INT4
model-dir: gemma-4-31b-qat-awq-int4
served-name: gemma-4-31b
container: vllm-gemma4-31b-dual
port: 8032
args:
  max-model-len: 229376
  max-num-seqs: 2
  gpu-memory-utilization: 0.95
measured:
  - rig: two RTX 3090s
    engine: vLLM v0.24.0
    by: club-3090
    note: with the chat template in vLLM's image
    figures: {decode-tps: 59}
