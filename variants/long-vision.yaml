description: Qwen3.6-27B on one card, 145K context with images, three-bit KV cache
extends: single-card
container: vllm-qwen36-27b-long-vision
image: vllm/vllm-openai:v0.27.1
args:
  max-model-len: 145000
  gpu-memory-utilization: 0.95
  max-num-batched-tokens: 4128
  kv-cache-dtype: turboquant_3bit_nc
