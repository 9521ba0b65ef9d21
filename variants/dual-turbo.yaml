description: Qwen3.6-27B on two cards, 262K context, four streams, three-bit KV cache
extends: dual
container: vllm-qwen36-27b-dual-turbo
# On 0.25 and 0.26, a hybrid model cannot boot with TurboQuant (vLLM #50709).
image: vllm/vllm-openai:v0.27.1
port: 8011
gpus: {min-memory: 23GiB}
args:
  max-num-seqs: 4
  gpu-memory-utilization: 0.85
  max-num-batched-tokens: 4128
  kv-cache-dtype: turboquant_3bit_nc
  # TurboQuant with any drafter writes garbage while every health signal is green.
  speculative-config: null
  enable-prefix-caching: true
