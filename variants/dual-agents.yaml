description: Qwen3.6-27B on two cards, four agents at 142K, with MTP and the prefix cache
extends: dual
container: vllm-qwen36-27b-dual-agents
port: 8012
patches: [mamba-drop-eagle-block]
args:
  max-model-len: 142000
  max-num-seqs: 4
  enable-prefix-caching: true
  # With MTP and the prefix cache, it has caused GPU faults.
  async-scheduling: false
measured:
  - rig: two RTX 3090s with NVLink
    engine: a vLLM build of May 2026
    by: club-3090
    note: the same context and streams, with other settings
    figures: {prose-tps: 108, code-tps: 138}
