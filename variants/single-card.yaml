description: Qwen3.6-27B on one card, 32K context
aliases: [minimal]
status: stable
extends: base/qwen36-27b
container: vllm-qwen36-27b-single-card
port: 8020
gpus: {count: 1, min-memory: 23GiB}
args:
  max-model-len: 32768
  max-num-seqs: 1
measured:
  - rig: one RTX 3090
    engine: vLLM v0.25.1
    by: club-3090
    figures: {decode-tps: 47}
