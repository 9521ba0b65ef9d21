description: Qwen3.6-27B on four cards, 262K context, two streams
extends: dual
container: vllm-qwen36-27b-quad
port: 8015
gpus: {count: 4, min-memory: 11GiB}
measured:
  - rig: four RTX 3090s
    engine: vLLM, version not recorded
    by: club-3090 (report 584)
    note: other settings than these
    figures: {prose-tps: 75, code-tps: 91}
