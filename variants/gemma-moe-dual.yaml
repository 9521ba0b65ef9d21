description: Gemma 4 26B-A4B on two cards, 262K context, no images, eight streams
extends: base/gemma4
model: cyankiwi/gemma-4-26B-A4B-it-AWQ-4bit
model-dir: gemma-4-26b-a4b-awq-4bit
served-name: gemma-4-26b-a4b
container: vllm-gemma4-26b-a4b-dual
port: 8043
args:
  max-model-len: 262144
  max-num-seqs: 8
  gpu-memory-utilization: 0.92
  limit-mm-per-prompt: {image: 0, video: 0}
measured:
  - rig: two RTX 3090s on PCIe at 230 W
    engine: a vLLM build of May 2026
    by: club-3090
    note: 32K context, with a patch that vLLM has since taken in
    figures: {prose-tps: 139, code-tps: 139}
  - rig: two RTX 3090s
    engine: vLLM v0.24.0
    by: club-3090
    note: 256 streams; the pool is approximate
    figures: {pool-tokens: 944000}
