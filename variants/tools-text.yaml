description: Qwen3.6-27B on one card, 64K context, no images
extends: single-card
container: vllm-qwen36-27b-tools-text
args:
  max-model-len: 65536
  gpu-memory-utilization: 0.95
  max-num-batched-tokens: 2048
  language-model-only: true
