description: Qwen3.6-27B on one card, 180K context, no images, three-bit KV cache
extends: long-vision
container: vllm-qwen36-27b-long-text
args:
  max-model-len: 180000
  gpu-memory-utilization: 0.93
  language-model-only: true
