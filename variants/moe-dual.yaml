description: Qwen3.6-35B-A3B on two cards, 262K context, the fastest decode
extends: dual
model: Intel/Qwen3.6-35B-A3B-int4-mixed-AutoRound
served-name: qwen3.6-35b-a3b-autoround
container: vllm-qwen36-35b-a3b-moe-dual
port: 8051
args:
  max-num-seqs: 1
  limit-mm-per-prompt: {image: 2, audio: 0}
  # MTP halves this model's speed.
  speculative-config: null
  enable-prefix-caching: true
  # With the prefix cache, vLLM refuses one under this model's block of 2,096 tokens.
  long-prefill-token-threshold: null
measured:
  - rig: two RTX 3090s
    engine: vLLM v0.22.0
    by: club-3090
    note: fp8_e5m2 KV cache
    figures: {prose-tps: 179, code-tps: 174, total-tps-at-16-streams: 1037}
